# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Skip instructions in one case on one build, from each state of the caller."""

import functools
import re
from typing import NamedTuple

from tools.builds import Build
from tools.cross import Fault
from tools.image import Image
from tools.skips.cases import HONEST, Case
from tools.skips.replay import STATES, Replay

# What p256-checked.c holds or calls, beside the operations.
OWN = re.compile(
    r"checked|p256_bytes_match|sign_mask|p256_internal_(wipe|declassify|clear_|push_zeros)"
)


class Result(NamedTuple):
    trials: int
    defeats: list[str]  # the places where a skip gave what it must not


def _replay(build: Build, case: Case, checked: bool, state: str = "painted") -> Replay:
    function = case.function + "_checked" * checked
    image = Image(build.image([function], extras=True))
    replay = Replay(image, function, *case.arguments, state=state)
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
    """`one_in` thins out the skips, but not in p256-checked.c nor in the helpers that it calls."""
    count, defeats = 0, []
    for state in STATES:
        replay = _replay(build, case, checked, state)
        own = [name for name in replay.image.routines.values() if OWN.search(name)]
        trials = list(replay.skips(_limit(build, case.function, checked), samples, one_in, own))
        places = {at for at, outcome in trials if outcome and case.is_defeated(outcome, checked)}
        count += len(trials)
        defeats += [f"{replay.place(at)} ({state})" for at in sorted(places)]
    return Result(count, defeats)
