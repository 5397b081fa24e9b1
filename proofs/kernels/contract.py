# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""A routine's contract: how to prove it, and what a caller's proof may then assume."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from proofs.obligation import Unproved, require
from proofs.symbolic import reason, run
from proofs.symbolic.paths import Choose, explore
from proofs.symbolic.processor import Processor
from tools.image import Image

Effect = Callable[[Processor, Callable[[], None]], None]  # as Summary.apply


@dataclass(frozen=True)
class Contract(ABC):
    routine: str

    @abstractmethod
    def prove(self, cpu: Processor) -> None:
        """Set up arbitrary inputs, call the routine, and check one path through it."""


class Summary(Contract):
    """A contract that can stand in for the routine's code in the proofs of its callers."""

    @abstractmethod
    def apply(self, cpu: Processor, leave: Callable[[], None]) -> None:
        """Check the arguments of a call just made, `leave`, and write the results."""


@dataclass(frozen=True)
class Evidence:
    executed: frozenset[int]  # the addresses of the instructions on any path
    kept: frozenset[int]  # the registers that every path restores


@functools.cache
def establish(image: Image, contract: Contract) -> Evidence:
    """Prove the contract on every path.

    A contradiction would prove anything. So `run.enter` needs a witness of each path's
    precondition, and what is assumed after that, of callees for instance, must leave some path.
    """
    reachable = False

    def attempt(choose: Choose) -> Evidence:
        nonlocal reachable
        cpu = Processor(image, choose)
        contract.prove(cpu)
        reachable = reachable or not reason.is_unreachable(cpu.ledger)
        return Evidence(frozenset(cpu.executed), frozenset(cpu.kept))

    try:
        paths = explore(attempt)
        require(reachable, "the assumptions contradict one another on every path")
    except Unproved as failure:
        raise Unproved(f"{contract.routine}: {failure}") from None
    return Evidence(
        frozenset.union(*(path.executed for path in paths)),
        frozenset.intersection(*(path.kept for path in paths)),
    )


def stand_in(image: Image, contract: Contract, effect: Effect) -> run.Summaries:
    """Replace calls of a routine by `effect`, once its contract is proved of this image.

    The registers that the code keeps are kept, since GCC relies on more than the ABI's.
    """
    kept = establish(image, contract).kept
    address = run.address_of(image, contract.routine)
    return {address: lambda cpu: effect(cpu, lambda: run.leave(cpu, kept))}


def summaries(image: Image, *contracts: Summary) -> run.Summaries:
    """Stand-ins for those of the routines that the image has."""
    return {
        address: effect
        for contract in contracts
        if contract.routine in image.symbols
        for address, effect in stand_in(image, contract, contract.apply).items()
    }
