# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""What is mutated, and by which checks it is judged. A folder joins by one row of PARTS."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tools.builds import Build
from tools.cores import IN_PROFILE
from tools.cross import PROFILES, ROOT
from tools.extras import EXTRA_FUNCTIONS, EXTRAS
from tools.mbedtls import direct
from tools.mutants import checks, psa, verifier
from tools.mutants.checks import Check, secrecy, suite

# C comes first, since its suites run on the host. Each check adds its own level.
BUILDS = [
    Build.of(name, profile, flags="") for profile in PROFILES for name in IN_PROFILE[profile][::-1]
]
ON_HOST = [Build.of("c64", profile, flags="") for profile in PROFILES]
SANITIZERS = {
    name: ("-O1", "-fno-sanitize-recover=all", f"-fsanitize={name}")
    for name in ("address,undefined", "memory")
}


@dataclass(frozen=True, eq=False)
class Part:
    """The cheapest checks come first. Checks of the same name must be the same."""

    files: str  # patterns of the files to mutate
    units: str  # patterns of the files to compile, which are or include those
    builds: Sequence[Build]
    quick: Mapping[str, Check]  # most mutants meet only the first
    everywhere: Mapping[str, Check] = field(default_factory=dict)  # on one C back end of the two
    each_build: Mapping[str, Check] = field(default_factory=dict)
    host_only: Mapping[str, Check] = field(default_factory=dict)
    flags: Callable[[], Sequence[str]] = tuple  # what else the units need, such as headers


def matching(patterns: str, root: Path) -> list[Path]:
    return [path for pattern in patterns.split() for path in sorted(root.glob(pattern))]


CORE = Part(
    files="p256-m.c p256-m.h fast/*.h",
    units="p256-m.c",
    builds=BUILDS,
    quick={
        "open box, tiny": suite("test-openbox.c", "tiny", "-O0"),
        "closed box, tiny": suite("test-closedbox.c", "tiny", "-O0"),
    },
    everywhere={
        "open box": suite("test-openbox.c", "small", "-O1"),
        "closed box": suite("test-closedbox.c", "small", "-O1"),
        "calling convention": checks.calling_convention,
        "depths of the clearings": checks.clearing_depths,
        "bounds of a lookup": checks.lookup_bounds,
    },
    each_build={
        "leaks and residue, GCC": secrecy("gcc", "-Os"),
        "hook": checks.hook,
        "leaks and residue, Clang": secrecy("clang-19", "-O2"),
    },
    host_only={
        "bounds": suite("tests/host/bounds.c", "small", "-O1"),
        "seam": suite("tests/host/seam.c", "small", "-O1"),
        **{
            f"{box} box, {name}": suite(f"test-{box}box.c", "tiny", *flags, cc="clang-19")
            for name, flags in SANITIZERS.items()
            for box in ("open", "closed")
        },
        "open box, full": suite("test-openbox.c", "full", "-O2"),
        "closed box, full": suite("test-closedbox.c", "full", "-O2"),
    },
)


# The programs of tests/extras/ that come first for some files. For the rest it is the suite.
PROGRAMS = {"keys": "drbg|hkdf|hmac|pem|privkey|secret", "glitch": "checked"}


def _extras_suite(program: str, size: str, *flags: str, cc: str = "gcc") -> Check:
    return suite(
        f"tests/extras/{program}.c",
        size,
        *(*flags, "-DP256_YIELD"),
        cc=cc,
        library="p256-m.c extras/*.c",
        data=checks.extras_data,
        reuse=True,
    )


def _extra(files: str, units: str, functions: Sequence[str]) -> Part:
    """Files of extras/, audited by the scenarios that call one of `functions`."""
    program = next((name for name, its in PROGRAMS.items() if re.search(its, files)), "suite")
    return Part(
        files,
        units,
        ON_HOST,
        quick={f"extras, {program}, small": _extras_suite(program, "small", "-O1")},
        host_only={
            **{
                f"extras, {path.stem}": _extras_suite(path.stem, "full", "-O1")
                for path in sorted(ROOT.glob("tests/extras/*.c"))
            },
            f"leaks and residue of {files}, GCC": secrecy("gcc", "-Os", functions, "m0"),
            **({"skips": checks.skips} if program == "glitch" else {}),
            f"hook of {files}": checks.extras_hook(functions),
            f"leaks and residue of {files}, Clang": secrecy("clang-19", "-O2", functions, "m4"),
            **{
                f"extras, {program}, {name}": _extras_suite(program, "small", *flags, cc="clang-19")
                for name, flags in SANITIZERS.items()
            },
        },
    )


def _users(path: Path) -> list[str]:
    """The public functions that need this file of extras/."""
    name = path.stem.removeprefix("p256-")
    return [each for extra in EXTRAS if name in extra.files.split() for each in extra.functions]


PARTS = (
    CORE,
    *(
        _extra(f"extras/{path.name}", f"extras/{path.name}", _users(path))
        for path in matching("extras/*.c", ROOT)
    ),
    _extra("extras/*.h", "extras/*.c", EXTRA_FUNCTIONS),
    Part(
        files="psa/*.c",
        units="psa/*.c",
        builds=ON_HOST[:1],
        quick={"entry points": psa.suite("-O0")},
        host_only={
            "entry points, leaks and residue, GCC": psa.secrecy("gcc", "-Os", "m4"),
            "entry points, leaks and residue, Clang": psa.secrecy("clang-19", "-O2", "m33"),
            **{
                f"entry points, {name}": psa.suite(*flags, cc="clang-19")
                for name, flags in SANITIZERS.items()
            },
        },
        flags=direct.flags,
    ),
    Part(
        files="verifier/*.c",
        units="verifier/*.c",
        builds=verifier.BUILDS,
        quick={"verifier": verifier.suite("small", "-O1")},
        everywhere={"verifier, hook": verifier.hook},
        host_only={
            **{
                f"verifier, {name}": verifier.suite("small", *flags, cc="clang-19")
                for name, flags in SANITIZERS.items()
            },
            "verifier, full": verifier.suite("full", "-O2"),
        },
    ),
)
CHECKS = {
    name: check
    for part in PARTS
    for tier in (part.quick, part.everywhere, part.each_build, part.host_only)
    for name, check in tier.items()
}
