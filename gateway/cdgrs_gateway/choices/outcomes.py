"""How each kind of answer fared: the gateway's counts and the aggregator's, added up as asked."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from cdgrs.outcome_cells import PLANS, Cell
from cdgrs.v1.aggregator_service_pb2 import CountVerdictsRequest
from cdgrs_gateway.backends import Backend
from cdgrs_gateway.choices.counts import OutcomeCounts
from cdgrs_gateway.choices.intervals import Interval, rank_interval, share_interval


@dataclass
class Outcome:
    """`ranks` and `squares` are sums over the choices. A verdict for a whole group is one judgement."""

    answers: int = 0
    choices: int = 0
    ranks: int = 0
    squares: int = 0
    good: int = 0
    bad: int = 0
    judgements: float = 0

    @property
    def choice_share(self) -> Interval | None:
        return share_interval(self.choices / self.answers, self.answers) if self.answers else None

    @property
    def mean_rank(self) -> Interval | None:
        return rank_interval(self.choices, self.ranks, self.squares) if self.choices else None

    @property
    def good_share(self) -> Interval | None:
        verdicts = self.good + self.bad
        return share_interval(self.good / verdicts, self.judgements) if verdicts else None


@dataclass(frozen=True)
class Selection:
    """Which cells count, and what tells rows apart. Whatever is empty sets no limit."""

    group_by: Collection[str]
    first_day: str
    last_day: str
    labels: Collection[str]

    def has_day(self, day: str) -> bool:
        return self.first_day <= day <= (self.last_day or day)

    def row_of(self, cell: Cell) -> Cell | None:
        """Return a cell without the parts that are not asked for. Plans stay apart from lists."""
        if not self.has_day(cell.day) or (self.labels and cell.label not in self.labels):
            return None
        kept = {part: getattr(cell, part) for part in self.group_by or Cell._fields}
        return Cell("", "", 0, PLANS if cell.strategy == PLANS else 0)._replace(**kept)


async def add_up(counts: OutcomeCounts, aggregator: Backend, selection: Selection) -> dict[Cell, Outcome]:
    rows: defaultdict[Cell, Outcome] = defaultdict(Outcome)
    for day in filter(selection.has_day, await counts.days()):
        async for cell, measure, count in counts.of_day(day):
            if row := selection.row_of(cell):
                setattr(rows[row], measure, getattr(rows[row], measure) + count)
    async for part in aggregator.stream("CountVerdicts", CountVerdictsRequest()):
        for verdicts in part.counts:
            if row := selection.row_of(Cell.parse(verdicts.cell)):
                rows[row].good += verdicts.good
                rows[row].bad += verdicts.bad
                rows[row].judgements += verdicts.judgements
    return dict(rows)
