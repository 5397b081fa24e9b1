# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""The prover's instruction model agrees with the Unicorn emulator on random states.

The model runs on symbolic inputs, as it does in a proof. Only afterwards are its polynomials
evaluated, so the ledger's simplifications are compared too, and so is every range that it claims.
"""

import functools
import random

import pytest
import unicorn
from unicorn import arm_const

from proofs.obligation import Unproved
from proofs.symbolic import reason, run, thumb
from proofs.symbolic.decode import SP, decode
from proofs.symbolic.memory import STACK_TOP
from proofs.symbolic.paths import explore
from proofs.symbolic.processor import CONDITIONS, Processor
from proofs.symbolic.words import HALF, ONES, WORD, Word
from tools import cross
from tools.image import Image

# Templates: d, e, a and b are registers, r7 points into BUFFER and r6 holds a small multiple of 4.
SECOND = ["{b}", "{b}, {shift} #{n}", "{b}, rrx", "#{byte}", "#{wide}"]
DATA = [
    *(
        f"{name}{s} {{d}}, {{a}}, {second}"
        for name in (*thumb.SUMS, *thumb.LOGIC)
        for s in ("", "s")
        for second in SECOND
    ),
    *(f"{name}s {{d}}, {{b}}" for name in ("adc", "sbc", "and", "orr", "eor", "bic", "mul")),
    *(f"{name} {{a}}, {second}" for name in thumb.COMPARISONS for second in SECOND),
    *(f"{name} {{d}}, {second}" for name in ("mov", "movs", "mvn", "mvns") for second in SECOND),
    *(f"{name}{s} {{d}}, {{a}}, r6" for name in thumb.SHIFTS for s in ("", "s")),
    *(f"{name}s {{d}}, r6" for name in thumb.SHIFTS),
    *(f"{name} {{d}}, {{e}}, {{a}}, {{b}}" for name in (*thumb.LONG_PRODUCTS, "mla", "mls")),
    *(f"{name} {{d}}, {{a}}" for name in thumb.EXTENSIONS),
    *(f"{name} {{d}}, {{a}}, #{{half}}" for name in ("addw", "subw")),
    *(f"{name} {{d}}, #{{short}}" for name in ("movw", "movt")),
    *(f"{name} {{d}}, {{a}}, #{{n}}, #{{width}}" for name in ("ubfx", "sbfx")),
    *("mul {d}, {a}, {b}", "add {d}, {b}", "adds {d}, #{byte}", "rsbs {d}, {a}, #0", "nop"),
    *("sbcs {d}, {d}", "adcs {d}, {d}", "asrs {d}, {a}, #31", "lsrs {d}, {a}, #31"),
]
MEMORY = [
    *(
        f"{name} {{d}}, {address}"
        for name in (*thumb.LOADS, *thumb.STORES)
        for address in ("[r7]", "[r7, #{offset}]", "[r7, r6]", "[r7, #{offset}]!", "[r7], #-4")
        if name[-1] != "d"
    ),
    *(f"{name} {{d}}, [r7, #2]" for name in ("ldrh", "ldrsh", "strh")),
    *(f"{name} {{d}}, [r7, #3]" for name in ("ldrb", "ldrsb", "strb")),
    *(
        f"{name} {{d}}, {{e}}, {address}"
        for name in ("ldrd", "strd")
        for address in ("[r7, #{offset}]", "[r7, #{offset}]!", "[r7], #{offset}")
    ),
    *(f"{name} r7{w}, {{list}}" for name in ("ldm", "stm", "ldmdb", "stmdb") for w in ("", "!")),
    "ldr {d}, [r7, r6, lsl #1]",
    "push {list}; pop {list2}",
    "sub sp, #8; str {a}, [sp, #4]; add {e}, sp, #4; ldr {d}, [{e}]; add sp, #8",
    "ldr {d}, 1f; adr {e}, 1f; b 2f; .align 2; 1: .word {wide}; 2:",
    "bl 1f; b 2f; 1: mvn {d}, {a}; bx lr; 2:",
    "adr {e}, 1f; adds {e}, #1; blx {e}; b 2f; .align 2; 1: push {{lr}}; pop {{pc}}; 2:",
]
CONTROL = [
    *(
        f"{compare} {{a}}, {{b}}; b{condition} 1f; movw {{d}}, #1234; 1:"
        for condition in CONDITIONS
        for compare in ("cmp", "cmn")
    ),
    *(f"{name} {{a}}, 1f; movw {{d}}, #1234; 1:" for name in ("cbz", "cbnz")),
]
SEQUENCES = 500
BUFFER = cross.RAM + 0x100
WORDS = range(BUFFER - 16, BUFFER + 32, 4)
EDGES = (0, 1, 2, 0xFFFF, 0x10000, HALF - 1, HALF, HALF + 1, ONES - 1, ONES, 0xFFFF0000)
EMULATED = [getattr(arm_const, f"UC_ARM_REG_R{i}") for i in range(13)]
EMULATED += [arm_const.UC_ARM_REG_SP, arm_const.UC_ARM_REG_LR]


def fill(template, rng):
    d, e = rng.sample(range(6), 2)
    n, size = rng.choice([1, 15, 16, 30, 31, rng.randint(1, 31)]), rng.randint(1, 4)
    lists = [", ".join(f"r{i}" for i in sorted(rng.sample(range(6), size))) for _ in range(2)]
    return template.format(
        **{"d": f"r{d}", "e": f"r{e}", "a": f"r{rng.randrange(6)}", "b": f"r{rng.randrange(6)}"},
        **{"shift": rng.choice(thumb.SHIFTS), "n": n, "width": rng.randint(1, 32 - n)},
        **{"byte": rng.choice([0, 1, 255, rng.randrange(256)]), "half": rng.randrange(4096)},
        wide=rng.choice([ONES, HALF, 0xFF00FF00, 0x00AB00AB, 0xC5 << rng.randint(1, 24)]),
        **{"short": rng.randrange(1 << 16), "offset": 4 * rng.randint(-4, 4)},
        **{"list": f"{{{lists[0]}}}", "list2": f"{{{lists[1]}}}"},
    )


@functools.cache
def programs():
    """Lists of assembly snippets by kind, and an image in which snippet i of a kind is KIND_i."""
    rng = random.Random(256)
    kinds = {
        "single": [fill(template, rng) for template in (*DATA, *MEMORY) for _ in range(3)],
        "control": [fill(template, rng) for template in CONTROL for _ in range(3)],
        "sequence": [
            "; ".join(fill(each, rng) for each in rng.choices(DATA, k=5)) for _ in range(SEQUENCES)
        ],
    }
    lines = [".syntax unified", ".thumb", ".global all", "all:"]
    for kind, snippets in kinds.items():
        for i, snippet in enumerate(snippets):
            lines += [".thumb_func", f"{kind}_{i}: {snippet}", f"{kind}_{i}_end: nop"]
    source = cross.workdir() / "model.s"
    source.write_text("\n".join(lines) + "\n")
    return kinds, Image(cross.build(cross.CORES["m4"], keep=["all"], sources=[source]))


@functools.cache
def emulator():
    machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    machine.mem_map(0, 1 << 20)
    machine.mem_map(cross.RAM, 1 << 16)
    machine.mem_write(*programs()[1].sections[".text"])
    return machine


def emulate(start, end, registers, memory, carry):
    machine = emulator()
    machine.reg_write(arm_const.UC_ARM_REG_APSR_NZCV, carry << 29)
    for register, value in zip(EMULATED, registers, strict=True):
        machine.reg_write(register, value)
    machine.mem_write(WORDS[0], b"".join(word.to_bytes(4, "little") for word in memory))
    machine.emu_start(start | 1, end)
    return (
        [machine.reg_read(register) for register in EMULATED],
        [int.from_bytes(machine.mem_read(address, 4), "little") for address in WORDS],
        machine.reg_read(arm_const.UC_ARM_REG_APSR_NZCV) >> 28,
    )


class Inputs:
    """Makes symbolic words of several shapes, and remembers a concrete value for each."""

    def __init__(self, ledger, seed, concrete):
        self.ledger, self.rng, self.concrete, self.values = (
            ledger,
            random.Random(seed),
            concrete,
            {},
        )

    def variable(self, least, most):
        edges = [e for e in (least, most, *EDGES) if least <= e <= most]
        value = self.rng.choice([self.rng.choice(edges), self.rng.randint(least, most)])
        poly = self.ledger.fresh(least, most)
        self.values[len(self.ledger.ranges) - 1] = value
        return poly, value

    def word(self):
        shapes = [(0, ONES)] * 4 + [(-1, 0), (0, 1), (0, 0xFFFF), (-HALF, HALF - 1), (-WORD, WORD)]
        poly, value = self.variable(*self.rng.choice(shapes))
        scale = self.rng.choice([1, 1, 1, 1 << 16])
        constant = self.rng.random() < 0.2 or self.concrete
        return Word((value if constant else poly) * scale), value * scale % WORD


def compare(name, seed, choose, concrete):
    """False if the inputs belong to another path. An unknown that the model made matches all."""
    image = programs()[1]
    cpu = Processor(image, choose)
    inputs = Inputs(cpu.ledger, seed, concrete)
    state = [inputs.word() for _ in EMULATED]
    for register, value in (6, 4 * inputs.rng.randrange(4)), (7, BUFFER), (SP, STACK_TOP):
        state[register] = Word(value), value
    cpu.registers = [word for word, _ in state]
    memory = [inputs.word() for _ in WORDS]
    for address, (word, _) in zip(WORDS, memory, strict=True):
        cpu.memory.place(address, word)
    cpu.memory.outputs = [range(WORDS.start, WORDS.stop)]
    carry_in, carry = inputs.variable(0, 1)
    cpu.carry, untouched = lambda: carry_in, cpu.result

    start, end = (run.address_of(image, label) for label in (name, f"{name}_end"))
    cpu.next = start
    run.run_until(cpu, [end])
    carry_out = cpu.carry()
    stored = [cpu.memory.load(address) for address in WORDS]
    reason.settle(cpu.ledger, carry_out, *(word.value for word in cpu.registers))

    values, unknown = evaluate(cpu.ledger, inputs.values)
    if not all(f.variables() & unknown or f.evaluate(values) >= 0 for f in cpu.ledger.facts):
        return False

    def check(poly, expected):
        if not poly.variables() & unknown:
            assert poly.evaluate(values) % WORD == expected % WORD
            least, most = reason.bounds(cpu.ledger, poly)
            assert least <= poly.evaluate(values) <= most

    if any(fact.variables() & unknown for fact in cpu.ledger.facts):
        return True
    for variable, pinned in cpu.ledger.pins.items():
        if variable not in unknown:
            check(pinned, values[variable])
    registers, words, flags = emulate(
        start, end, [v for _, v in state], [v for _, v in memory], carry
    )
    for word, expected in zip(cpu.registers + stored, registers + words, strict=True):
        check(word.value, expected)
    check(carry_out, flags >> 1 & 1)
    if cpu.result is untouched:
        assert flags >> 2 == 0
    elif not cpu.result.value.variables() & unknown:
        result = cpu.result.value.evaluate(values) % WORD
        assert (result >> 31, result == 0) == (flags >> 3, flags >> 2 & 1)
    return True


def evaluate(ledger, inputs):
    """Every variable's value, and the set of those that depend on an unknown."""
    values, unknown = [], set()
    for variable, (least, most) in enumerate(ledger.ranges):
        split = ledger.split_of.get(variable)
        if split and not split.total.variables() & unknown:
            values.append(
                divmod(split.total.evaluate(values), 1 << split.bits)[variable - split.high]
            )
        else:
            values.append(inputs.get(variable, least))
            unknown |= {variable} - inputs.keys()
        assert least <= values[-1] <= most
    return values, unknown


@pytest.mark.parametrize(("kind", "states"), [("single", 4), ("control", 12), ("sequence", 3)])
def test_model_agrees_with_emulator(kind, states):
    snippets, compared = programs()[0][kind], 0
    for i, snippet in enumerate(snippets):
        for state in range(states):
            # The first state is concrete, which no instruction may refuse.
            concrete = state == 0 or kind == "control"
            attempt = functools.partial(compare, f"{kind}_{i}", 16 * i + state, concrete=concrete)
            try:
                assert any(explore(attempt)), "no path takes these inputs"
                compared += 1
            except Unproved as refusal:
                assert "AND of two words" in str(refusal), snippet
                assert not concrete or kind == "sequence", snippet
            except AssertionError as error:
                raise AssertionError(f"`{snippet}`, state {state}: {error}") from error
    assert compared > 0.7 * states * len(snippets)


def test_every_modelled_instruction_is_compared():
    image = programs()[1]
    start, data = image.sections[".text"]
    seen, address = set(), start
    while address < start + len(data):
        instruction = decode(image, address) if image.mark_at(address) == "$t" else None
        seen |= {instruction.mnemonic} if instruction else set()
        address += instruction.size if instruction else 2
    assert seen >= {
        *(name + s for name in thumb.MAY_SET_FLAGS for s in ("", "s")),
        *(*thumb.LONG_PRODUCTS, *thumb.COMPARISONS, *thumb.SYNONYMS, *thumb.EXTENSIONS),
        *(*thumb.LOADS, *thumb.STORES, *thumb.BRANCHES),
    }
