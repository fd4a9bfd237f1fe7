"""What a conversion read, and what it had to change or leave out."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Findings:
    """How often each reason came up, and where it did first."""

    counts: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)

    def add(self, reason: str, place: object, count: int = 1) -> None:
        if count:
            self.counts[reason] += count
            self.first_places.setdefault(reason, str(place))

    @property
    def total(self) -> int:
        return self.counts.total()

    def lines(self, heading: str) -> list[str]:
        return [f"  {heading}: {n:,} x {why} (first: {self.first_places[why]})" for why, n in self.counts.most_common()]


@dataclass
class Report:
    documents: int = 0
    nuggets: int = 0  # as found in the input, so the dropped ones are included
    repaired: Findings = field(default_factory=Findings)
    dropped: Findings = field(default_factory=Findings)
    notes: Findings = field(default_factory=Findings)  # anything else that was left out or assumed
    written: dict[Path, int] = field(default_factory=dict)  # documents in each output

    def details(self) -> list[str]:
        return [*self.repaired.lines("repaired"), *self.dropped.lines("dropped"), *self.notes.lines("note")]

    def __str__(self) -> str:
        summary = (
            f"Documents: {self.documents:,}. Nuggets: {self.nuggets:,} read, {self.repaired.total:,} repaired, "
            f"{self.dropped.total:,} dropped, {self.nuggets - self.dropped.total:,} kept."
        )
        outputs = [f"Wrote {path} (documents: {count:,})." for path, count in self.written.items()]
        return "\n".join([summary, *self.details(), *outputs])
