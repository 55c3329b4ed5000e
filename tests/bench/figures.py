"""A measured figure, its target, and how the two are printed."""

from dataclasses import dataclass

LAYOUT = "  {:<38}{:>10} {:<4}  {:<24}{:<20}{}"


@dataclass(frozen=True)
class Target:
    limit: float
    at_least: bool = False


@dataclass(frozen=True)
class Ratio:
    value: float
    meaning: str  # completes "1.5x ..."


@dataclass(frozen=True)
class Figure:
    """The target applies to the ratio if there is one, and otherwise to the value."""

    label: str
    value: float
    unit: str
    ratio: Ratio | None = None
    target: Target | None = None

    def is_met(self) -> bool | None:
        if not self.target:
            return None
        judged = self.ratio.value if self.ratio else self.value
        return judged >= self.target.limit if self.target.at_least else judged <= self.target.limit

    def __str__(self) -> str:
        ratio = f"{self.ratio.value:.2f}x {self.ratio.meaning}" if self.ratio else ""
        target = verdict = ""
        if self.target:
            bound = "at least" if self.target.at_least else "at most"
            target = f"{bound} {self.target.limit:g}{'x' if self.ratio else ' ' + self.unit}"
            verdict = "met" if self.is_met() else "MISSED"
        value = f"{self.value:,.2f}"
        return LAYOUT.format(self.label, value, self.unit, ratio, target, verdict).rstrip()


@dataclass(frozen=True)
class Skipped:
    peer: str
    reason: str = "it is not installed"

    def __str__(self) -> str:
        return f"  {self.peer}: skipped, because {self.reason}"


Line = Figure | Skipped

HEADING = LAYOUT.format("", "measured", "", "ratio", "target", "").rstrip()
