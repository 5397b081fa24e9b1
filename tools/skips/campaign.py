# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Skip instructions in one case on one build, from each state of the caller."""

import functools
import re
from typing import NamedTuple

from tools.builds import Build
from tools.cross import Fault
from tools.image import Image
from tools.skips.cases import HONEST, Case
from tools.skips.replay import PAINTED, Replay

# What p256-checked.c does around the two runs, and the helpers that the runs call too.
OWN = re.compile(r"_checked|checked_(verify|ecdh|sign|conclude)")
HELPERS = re.compile(
    r"checked_digest|p256_bytes_|sign_mask|p256_internal_(wipe|declassify|clear_|push_zeros)"
)


class Result(NamedTuple):
    trials: int
    defeats: list[str]  # the places where a skip gave what it must not


def _replay(build: Build, case: Case, checked: bool, stale: int = PAINTED) -> Replay:
    function = case.function + "_checked" * checked
    image = Image(build.image([function], extras=True))
    replay = Replay(image, function, *case.arguments, stale=stale)
    succeeded = replay.outcome.status == case.success(checked)
    if succeeded != case.good or b"".join(replay.outcome.outputs) != case.result:
        raise Fault(f"{function} is wrong with no skip, for the case '{case.name}' in {build}")
    return replay


@functools.cache
def _limit(build: Build, function: str, checked: bool) -> int:
    return 2 * _replay(build, HONEST[function], checked).length


def run(
    build: Build, case: Case, checked: bool = True, samples: int = 1, one_in: int = 1
) -> Result:
    """`one_in` thins out the skips, but not in OWN, nor in HELPERS near the end of the call."""
    count, defeats = 0, []
    for state, stale in case.states.items():
        replay = _replay(build, case, checked, stale)
        routines = replay.image.routines.values()
        own, helpers = (set(filter(each.search, routines)) for each in (OWN, HELPERS))
        if not checked:
            own.add(case.function)
        limit = _limit(build, case.function, checked)
        trials = list(replay.skips(limit, samples, one_in, own, helpers))
        places = {at for at, outcome in trials if case.is_defeated(outcome, checked, state)}
        count += len(trials)
        defeats += [f"{replay.place(at)} ({state})" for at in sorted(places)]
    return Result(count, defeats)
