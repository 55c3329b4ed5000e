"""Adds up test runners' JUnit reports into one line: "N passed, N failed".

usage: tally.py REPORT EXIT_STATUS [REPORT EXIT_STATUS]...
"""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree


@dataclass
class Tally:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add_case(self, case: ElementTree.Element) -> None:
        name = f"{case.get('classname')}: {case.get('name')}"
        skip = case.find("skipped")
        if case.find("failure") is not None or case.find("error") is not None:
            self.failed.append(name)
        elif skip is not None:
            self.skipped.append(f"{name} ({skip.get('message', 'no reason given')})")
        else:
            self.passed += 1

    def add_runner(self, report: Path, exit_status: int) -> None:
        """A runner that broke, or ran nothing, is a failure even if its report lists none."""
        failed_before = len(self.failed)
        try:
            cases = list(ElementTree.parse(report).iter("testcase"))
        except (OSError, ElementTree.ParseError):
            cases = []
        for case in cases:
            self.add_case(case)
        if len(self.failed) == failed_before and (exit_status != 0 or not cases):
            self.failed.append(f"{report.name}: exit status {exit_status}, {len(cases)} tests")

    def show(self) -> None:
        for name in self.skipped:
            print(f"skipped: {name}")
        for name in self.failed:
            print(f"failed: {name}")
        skipped = f", {len(self.skipped)} skipped" if self.skipped else ""
        print(f"{self.passed} passed, {len(self.failed)} failed{skipped}")


def main(arguments: list[str]) -> int:
    tally = Tally()
    for report, exit_status in zip(arguments[::2], arguments[1::2]):
        tally.add_runner(Path(report), int(exit_status))
    tally.show()
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
