# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Each arithmetic kernel meets its contract, in the compiled object."""

import functools
from collections.abc import Iterator
from pathlib import Path

from proofs.kernels import invariants
from proofs.kernels.contract import establish
from proofs.kernels.contracts import contracts
from proofs.kernels.subject import Subject
from proofs.obligation import Obligation, require
from proofs.symbolic import run
from tools.builds import Build
from tools.cross import PROFILES

# A core, a compiler and flags, each proved with both profiles. The slowest come first.
PROVED = (
    *((core, cc, "-Os") for core in ("m0", "m4") for cc in ("gcc", "clang-19")),
    *(("rv32", "gcc", flags) for flags in ("-Os", "-Os -DMUL64_IS_CONSTANT_TIME")),
    ("a7", "gcc", "-Os -marm"),
)
# The cores that share a proved core's back end.
RELATIVES = {"m0": ("m23", "m3"), "m4": ("m33", "a7")}


def prove_build(build: Build, root: Path) -> str:
    """Prove every contract, and that those proofs leave no assembly out."""
    subject = Subject(root, build)
    image, proved = subject.image, contracts(subject)
    executed = frozenset().union(*(establish(image, each).executed for each in proved))
    assembly = subject.assembly()
    for address in assembly:
        require(address in executed, f"no proof runs {run.place_of(image, address)}")
    if build.cc == "gcc":
        unproved = subject.functions_with_assembly() - {each.routine for each in proved}
        require(not unproved, f"no proof covers the inline assembly in {sorted(unproved)}")
    return (
        f"{len(proved)} contracts, {len(executed)} instructions, {len(assembly)} of them assembly"
    )


def same_assembly(profile: str, root: Path) -> str:
    """Other cores and assemblers get the very instructions that are proved."""
    count = 0
    for core, relatives in RELATIVES.items():
        for cc, others in ("gcc", []), ("clang-19", [Build(core, profile, "clang-14")]):
            proved = Subject(root, Build(core, profile, cc)).listing()
            for build in *(Build(relative, profile, cc) for relative in relatives), *others:
                listing = Subject(root, build).listing()
                for place in sorted(proved.keys() | listing.keys()):
                    require(listing.get(place) == proved.get(place), f"{build} differs at {place}")
                count += 1
    return f"{count} builds"


def obligations() -> Iterator[Obligation]:
    for core, cc, flags in PROVED:
        for profile in PROFILES:
            build = Build(core, profile, cc, flags)
            yield Obligation(f"kernels of {build}", functools.partial(prove_build, build))
    for profile in PROFILES:
        name = f"kernels on other cores and compilers, {profile}"
        yield Obligation(name, functools.partial(same_assembly, profile))
    yield Obligation("divstep invariants", lambda _: invariants.prove())
