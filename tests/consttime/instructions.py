# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
"""Each form of each instruction that the tracker models, but for branches.

Addresses are made from a base in BASES and an index in INDICES.
"""

BASES, INDICES = ("r6", "sp", "s0", "a4"), ("r7",)


def each(names: str, *forms: str) -> list[str]:
    return [f"{name} {form}" for name in names.split() for form in forms]


THUMB1 = [
    *each("adds subs", "r0, r1, r2", "r0, r1, #3", "r0, #200", "r0, r1, r1"),
    *each("adcs sbcs ands orrs eors bics muls lsls lsrs asrs rors", "r0, r1", "r0, r0"),
    *each("lsls lsrs asrs", "r0, r1, #1", "r0, r1, #31"),
    *each("movs mvns negs cmp cmn tst uxtb uxth sxtb sxth rev rev16 revsh", "r0, r1"),
    *each("add mov cmp", "r0, r8", "r12, lr", "r9, r0"),
    *each("movs cmp", "r0, #5"),
    *each("ldr ldrh ldrb str strh strb", "r0, [r6, #12]", "r0, [r6, r7]"),
    *each("ldrsb ldrsh", "r0, [r6, r7]"),
    *each("ldr str", "r0, [sp, #8]"),
    *each("ldm stm", "r6!, {r0, r2, r3}"),
    *each("push pop", "{r0, r1, r4}"),
    *("ldm r6, {r0, r6}", "push {r4, lr}", "add r0, sp, #8", "sub sp, #8", "ldr r0, [pc, #4]"),
]

_SECOND = ("#1", "#0xff000000", "r2", "r2, lsl #3", "r2, asr #31", "r2, ror #7", "r2, rrx")
CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le")
_ADDRESSES = ("[r6, #-8]", "[r6, #8]!", "[r6], #-4", "[sp, #-8]!", "[sp], #8")
_BOTH = [
    *each(
        "add adds adc adcs sub subs sbc sbcs rsb rsbs and ands orr orrs eor eors bic bics",
        *(f"r8, r1, {second}" for second in _SECOND),
        "r8, r1, r1",
        "r8, r1, r1, lsr #1",
    ),
    *each("mov movs mvn mvns cmp cmn tst teq", *(f"r8, {second}" for second in _SECOND)),
    *each("lsl lsls lsr lsrs asr asrs ror rors mul udiv sdiv", "r8, r1, r2"),
    *each("smulbb smultt smulwb smmul smuad pkhbt uxtab uxtah sxtab sxtah uxtab16", "r0, r1, r2"),
    *each("mla mls smlabb smlatb smlawt smmla smmls smlad", "r0, r1, r2, r3"),
    *each("umull smull umlal smlal umaal smlalbb", "r0, r1, r2, r3"),
    *each("clz rbit uxtb16", "r0, r1"),
    *each("ubfx sbfx bfi", "r0, r1, #3, #9"),
    *each("movw movt", "r0, #1234"),
    *each("usat ssat", "r0, #8, r1"),
    *("mrs r0, apsr", "msr apsr_nzcvq, r0"),
    "msr apsr_nzcvq, r3; ssat r0, #8, r1; cmp r2, r2; mrs r0, apsr",
    *("bfc r0, #3, #9", "pkhtb r0, r1, r2, asr #16", "uxth r0, r1, ror #8"),
    *each("ldr ldrh ldrsh ldrb ldrsb str strh strb", *(f"r0, {where}" for where in _ADDRESSES)),
    *each("ldrd strd", *(f"r0, r1, {where}" for where in _ADDRESSES)),
    *each("ldr str ldrb", "r0, [r6, r7, lsl #2]"),
    *each("ldm stm ldmdb stmdb", "r6, {r0, r8, lr}", "r6!, {r1, r9}"),
    *each("push pop", "{r8}", "{r4-r5, r8-r11, lr}"),
]

THUMB2 = [
    *_BOTH,
    *each("orn orns", "r0, r1, r2", "r0, r1, #1"),
    *each("addw subw", "r0, r1, #1234"),
    *each("ldrd strd", "r3, r0, [r6]"),
    "ite hs; addhs r0, r1; sublo r2, r2, r3",
    "itete mi; strmi r0, [r6]; ldrpl r1, [r6]; movmi r2, #0; lslpl r3, r3, #1",
    "itt ne; cmpne r0, r1; movne r2, #1",
    "itt ge; subsge r0, r0, r1; movge r2, #1",
]

ARM = [
    *_BOTH,
    *each("rsc rscs adds ands", "r0, r1, r2", "r0, r1, r2, lsr r3"),
    *each("cmp tst mvns", "r0, r1, lsl r2"),
    *each("muls", "r0, r1, r2"),
    *each("mlas", "r0, r1, r2, r3"),
    *each("ldr strb", *(f"r0, [r6, {index}]" for index in ("-r7", "r7, lsr #2", "-r7, asr #2"))),
    *each("ldr strh", "r0, [r6, r7]!", "r0, [r6], r7", "r0, [r6], -r7"),
    *each("ldrd strd", "r0, r1, [r6, r7]"),
    *each("ldmib stmib ldmda stmda", "r6, {r0, r8, lr}", "r6!, {r1, r9}"),
    *each("moveq movls addsgt mvnmi", "r0, r1"),
    *each("ldrhi strhs ldrhne strblt", "r0, [r6]"),
]

_LISTS = ("{d0}", "{d16, d17}", "{d1, d2, d3, d4}", "{d1[1]}")
VECTOR = [
    *each("vmov", "r0, s3", "s3, r0", "r0, r1, d17", "d17, r0, r1", "r0, r1, s1, s2", "q0, q8"),
    *("vmov.f32 s1, s2", "vmov.f64 d1, d2", "vmov.i32 q1, #0", "vmvn.i32 d1, #1"),
    *each("vmov.32 vmov.16 vmov.8", "d1[1], r0"),
    *each("vmov.32 vmov.u16 vmov.s8", "r0, d1[1]"),
    *("vmov.8 d1[6], r0", "vmov.u16 r0, d1[2]", "vdup.8 q0, r1", "vdup.16 q0, d3[2]"),
    *each("vldr vstr", "s1, [r6, #-8]", "d17, [sp, #8]"),
    *each("vpush vpop", "{d8, d9}", "{s16-s18}"),
    *each("vldmia vstmia vldmdb vstmdb", "r6!, {d1-d3}"),
    *each("vld1.8 vld1.16 vld1.32 vst1.8 vst1.16 vst1.32", *(f"{x}, [r6]" for x in _LISTS)),
    *each("vld1.64 vst1.64", "{d0, d1}, [r6:128]!", "{d0, d1}, [r6], r7"),
    *each("vld2.8 vst2.32", "{d0, d1}, [r6]", "{d0[1], d1[1]}, [r6]"),
    *each("vld3.16 vst3.8", "{d0, d2, d4}, [r6]"),
    *each("vld4.8 vst4.8", "{d0, d1, d2, d3}, [r6]!"),
    *("vld1.32 {d0[], d1[]}, [r6]", "vld2.16 {d0[], d1[]}, [r6]"),
    *each(
        "vadd.i32 vsub.i64 vmul.i32 vand vorr veor vbic vorn vtst.8 vceq.i32 vcge.u32 vcgt.s32 "
        "vmax.u32 vmin.s32 vshl.u32 vmla.i32 vmls.i32 vbsl vbit vbif",
        "q0, q1, q8",
        "d0, d1, d1",
    ),
    *each("vaddl.u32 vsubl.u32 vmull.u32 vmlal.u32 vmlsl.s32", "q0, d2, d3"),
    *each("vmull.u32 vmlal.u16", "q0, d2, d3[1]"),
    *each("vaddw.u32 vsubw.u32", "q0, q1, d4"),
    *each("vaddhn.i64 vsubhn.i64", "d0, q1, q2"),
    *each("vneg.s32 vmvn vpaddl.u16 vpadal.u16 vrev16.8 vrev32.8 vrev64.32", "q0, q1"),
    *each("vzip.8 vuzp.16 vtrn.32 vswp", "q0, q1"),
    *each("vshl.i32 vshr.u64 vsra.u32 vsli.32 vsri.32", "q0, q1, #5"),
    *each("vcle.s32 vclt.s32", "q0, q1, #0"),
    *each("vorr.i32 vbic.i32", "q0, #0xff"),
    *each("vtbl.8 vtbx.8", "d0, {d1, d2}, d3"),
    *("vshll.u16 q0, d2, #3", "vshrn.i64 d0, q1, #32", "vmovl.u8 q0, d2", "vmovn.i32 d0, q1"),
    *("vext.8 q0, q1, q2, #4", "vpadd.i32 d0, d1, d2"),
]

RISCV = [
    *each(
        "add sub and or xor sll srl sra slt sltu mul mulh mulhu mulhsu div divu rem remu",
        *("a0, a1, t2", "a0, a0, a1", "a0, zero, a1", "zero, a0, a1"),
    ),
    *each("addi andi ori xori slli srli srai slti sltiu", "a0, t1, 3", "a0, a0, 3"),
    *each("mv not neg seqz snez sltz sgtz", "a0, a1"),
    *each("li lui auipc", "a0, 5", "t1, 2000"),
    *each("lb lbu lh lhu lw sb sh sw", "a0, 0(s0)", "a0, -12(s0)", "a0, 20(s0)", "t1, 16(sp)"),
    *("sw zero, 4(s0)", "addi sp, sp, -64", "addi a0, sp, 8"),
]

# Those that tools/lowering replaces, but for Zcmp's pushes and pops.
RISCV_STAND_INS = [
    *each(
        "sh1add sh2add sh3add andn orn xnor min max minu maxu rol ror bset binv bclr bext "
        "pack packh czero.eqz czero.nez",
        *("a1, a2, a3", "a1, a1, a2", "a1, a2, a1"),
    ),
    *each("rori bseti binvi bclri bexti", "a1, a2, 0", "a1, a1, 13", "a1, a2, 31"),
    *each("sext.b sext.h zext.h rev8 c.mul", "a1, a2", "a1, a1"),
    *each("c.sext.b c.sext.h c.zext.b c.zext.h c.not", "a1", "s1"),
    *each("c.lbu c.sb", "a1, 1(a4)", "s1, 2(a4)"),
    *each("c.lhu c.lh c.sh", "a1, 0(a4)", "s1, 2(a4)"),
    *each("cm.mvsa01 cm.mva01s", "s1, s2", "s7, s1"),
]
