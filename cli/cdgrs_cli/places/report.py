"""What an import of places left out, and why."""

from collections import Counter, defaultdict

from cdgrs.checks import quote
from cdgrs_cli.terminal import note

_EXAMPLES_SHOWN = 4
_EXAMPLES_KEPT = 2_000


class Tally:
    """Counts by reason, each with its commonest examples."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, reason: str, example: str) -> None:
        self.counts[reason] += 1
        examples = self._examples[reason]
        if example in examples or len(examples) < _EXAMPLES_KEPT:
            examples[example] += 1

    def lines(self) -> list[str]:
        return [f"{count:,} {reason}: {self._shown(reason)}" for reason, count in self.counts.most_common()]

    def print(self, heading: str) -> None:
        if self.counts:
            note(heading)
        for line in self.lines():
            note(f"  {line}")

    def _shown(self, reason: str) -> str:
        shown = self._examples[reason].most_common(_EXAMPLES_SHOWN)
        parts = [example + (f" ({count:,})" if count > 1 else "") for example, count in shown]
        return ", ".join(parts + ["..."] * (sum(count for _, count in shown) < self.counts[reason]))


def named(name: str, item_id: str) -> str:
    return f"{quote(name)} ({item_id})"
