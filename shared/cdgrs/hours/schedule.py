"""What rules say of one minute, by https://wiki.openstreetmap.org/wiki/Key:opening_hours/specification.

A night belongs to the day on which it begins: "Fr 18:00-02:00; Sa 12:00-23:00" is open on Saturday at
01:00, and "Mo-Su 18:00-02:00; Fr off" is not. So two days have a say in each minute: its own, and its eve.

Some things cannot be known, such as a holiday in an unknown country, or when "18:00+" ends. The rules are
then followed both ways, and the answer is unknown unless both agree. The domain's `data.hours` follows them.
"""

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from cdgrs.hours.days import Days
from cdgrs.hours.spans import Span

_EVE, _OWN_DAY = 0, 1


class Openness(IntEnum):
    """Of what the eve and the day itself say, the greater holds."""

    UNSAID = 0
    CLOSED = 1
    UNKNOWN = 2
    OPEN = 3


class Joint(Enum):
    """How a rule stands to those before it."""

    REPLACES = ";"
    ADDS = ","
    FILLS_IN = "||"


Said = tuple[Openness, Openness]
"""What the eve and the day itself say."""


class Rule(NamedTuple):
    """Without spans, it is for the whole of its days."""

    joint: Joint
    days: Days
    spans: tuple[Span, ...]
    state: Openness

    def applied(self, said: Said, whose: int, covered: bool) -> Said:
        """Return what is said once this rule has had its turn on one of the two days."""
        states = list(said)
        if self.joint is Joint.FILLS_IN:
            if covered and not any(said):
                states[whose] = self.state
        elif covered:
            if self.spans and self.state is not Openness.OPEN:  # Named hours hold against the other day too.
                states = [Openness.UNSAID, Openness.UNSAID]
            states[whose] = self.state
        elif self._clears_its_days():
            states[whose] = Openness.UNSAID
        return states[_EVE], states[_OWN_DAY]

    def _clears_its_days(self) -> bool:
        """`Mo 12:00-13:00 off` leaves the rest of Monday as it was, and `Mo off` takes its night along."""
        return not self.spans if self.state is Openness.CLOSED else self.joint is Joint.REPLACES


@dataclass(frozen=True)
class Schedule:
    text: str
    rules: tuple[Rule, ...] = field(compare=False)
    names_holidays: bool = field(compare=False)
