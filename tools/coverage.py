# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Report the two suites' branch coverage of the library, and fail unless it is complete.

It measures each C back end and profile with gcov, at -O0 so that every branch
of the source is one of the program. The assembly is beyond gcov's reach.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tools import host
from tools.cross import LIBRARY, ROOT, Fault, shell

Line = tuple[Path, int]


@dataclass
class Coverage:
    """How often each line ran, and each of its branches was taken."""

    lines: Counter[Line] = field(default_factory=Counter)
    branches: Counter[tuple[Line, int]] = field(default_factory=Counter)

    def add_run(self, sources: Sequence[Path], flags: Sequence[str], files: set[Path]) -> None:
        """Build and run a test program, and count what it does in `files`."""
        program = host.build(sources, ("-O0", "--coverage", *flags))
        host.run(program)
        for counts in program.parent.glob("*.gcda"):
            report = json.loads(shell("gcov", "-b", "--json-format", "--stdout", counts))
            for file in report["files"]:
                if (path := Path(file["file"]).resolve()) in files:
                    for entry in file["lines"]:
                        line = path, entry["line_number"]
                        self.lines[line] += entry["count"]
                        for index, branch in enumerate(entry["branches"]):
                            self.branches[line, index] += branch["count"]

    def gaps(self) -> list[str]:
        """A message for each line that never ran, or never took one of its branches."""
        if not self.lines:
            return ["gcov reported no line"]
        found = {line: "a branch is never taken" for (line, _), n in self.branches.items() if not n}
        found |= {line: "never runs" for line, count in self.lines.items() if not count}
        return [f"{path}:{number}: {gap}" for (path, number), gap in sorted(found.items())]


def fraction(counts: Iterable[int]) -> str:
    reached = [count > 0 for count in counts]
    return f"{sum(reached)}/{len(reached)}"


def main() -> int:
    files = {LIBRARY, *ROOT.glob("fast/*.[ch]")}
    data = f"-I{host.data_folder('small')}"
    failed = 0
    for variant, flags in host.VARIANTS.items():
        coverage = Coverage()
        for sources in host.SUITES.values():
            coverage.add_run(sources, (*flags, data), files)
        lines, branches = fraction(coverage.lines.values()), fraction(coverage.branches.values())
        gaps = coverage.gaps()
        print(f"{variant:12} lines {lines}, branches {branches}", *gaps, sep="\n  ", flush=True)
        failed += bool(gaps)
    print(f"{len(host.VARIANTS) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Fault as fault:
        sys.exit(str(fault))
