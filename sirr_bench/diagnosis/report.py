"""What `doctor` found, and how it reads."""

from dataclasses import dataclass
from itertools import groupby
from textwrap import indent
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A fact about the machine has no `state`."""

    name: str
    text: str
    state: Literal["", "ok", "skipped", "FAULT"] = ""
    section: str = ""

    def __str__(self) -> str:
        first, _, rest = self.text.partition("\n")
        line = f"  {self.state:<8}{self.name:<22} {first}" if self.state else f"  {self.name:<30} {first}"
        return f"{line}\n{indent(rest, ' ' * 12)}".rstrip()


@dataclass(frozen=True)
class Diagnosis:
    """It prints as the report."""

    findings: list[Finding]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.state == "FAULT"]

    def __str__(self) -> str:
        sections = ["\n".join([title, *map(str, rows)]) for title, rows in groupby(self.findings, lambda x: x.section)]
        states = [finding.state for finding in self.findings]
        counts = f"{states.count('ok')} passed, {states.count('skipped')} skipped."
        names = "; ".join(fault.name for fault in self.faults)
        return "\n\n".join(
            [*sections, f"{len(self.faults)} failed: {names}. {counts}" if names else f"No fault. {counts}"]
        )
