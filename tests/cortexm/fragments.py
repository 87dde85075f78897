"""Random pieces of Thumb-2 assembly that are safe to run one after another.

They are text, so LLVM's assembler chooses the encodings and our table has no say in them.
"""

import re

from simulator.cortexm import SRAM

EDGES = (0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x1_0000, 1 << 31)
CONDITIONS = ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]

# Upper-case words are filled in: D, N, M and A are different registers, and `?` is the condition.
DATA = """
    (add|adc|sub|sbc|rsb|and|bic|orr|orn|eor)(s|)? D, N, (CONSTANT|M|M, SHIFT)
    (add|adc|sub|sbc|and|bic|orr|eor|lsl|lsr|asr|ror)(s|)? D, D, (M|D)
    (add|sub)(s|)? D, (D|N), #(0..7|0..255)
    (mov|mvn)(s|)? D, (CONSTANT|#0..255|M)
    mvn(s|)? D, M, SHIFT
    (cmp|cmn|tst|teq)? N, (CONSTANT|#0..255|M|N|M, SHIFT)
    (lsl|lsr|asr|ror)(s|)? D, N, (M|#1..31)
    (lsr|asr)(s|)? D, N, #32
    rrx(s|)? D, M
    rsb(s|)? D, N, #0
    (addw|subw)? D, (N|sp|pc), #0..4095
    add? D, (sp, #WORDS|sp, D|D, pc)
    mov? D, (sp|pc)
    (movw|movt)? D, #0..65535
    (sxtb|sxth|uxtb|uxth)? D, M(|, ror #8|, ror #16|, ror #24)
    (clz?|rbit?|(rev|rev16|revsh)?(|.w)) D, M
    (ubfx|sbfx|bfi)? D, N, FIELD
    bfc? D, FIELD
    (ssat? D, #1..32|usat? D, #0..31), N(|, lsl #0..31|, asr #1..31)
    (mul|sdiv|udiv)? D, N, (M|D)
    (mla|mls)? D, N, M, (A|D)
    (smull|umull|smlal|umlal)? D, A, (N|D), M
    (nop?(|.w)|dmb?|dsb?)
    mrs? D, apsr
"""
# N points into SRAM, and M is small.
MEMORY = """
    (ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh)? D, [N, (#0..31|#0..4095|#-255..-1|M|M, lsl #0..3)]
    (ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh)? D, ([N, #-255..255]!|[N], #-255..255|[N, M])
    (ldr|ldrb|ldrh|ldrsb|ldrsh|str|strb|strh)t? D, [N, #0..255]
    (ldr|ldrh|str|strh)? D, [N, #(0|4|20|60)]
    (ldr|ldrb|ldrh|ldrsb|ldrsh)? (D|N), [N]
    (ldr|ldrb|ldrh|ldrsb|ldrsh)? D, [pc, #(WORDS|0..4095)]
    (ldr|str)? D, [sp, #WORDS]
    (ldrd|strd)? D, A, ([N, #(-|)WORDS](!|)|[N], #(-|)WORDS)
    ldrd? D, A, [pc, #WORDS]
    (ldm|stm|ldmdb|stmdb)? N(!|), {LIST}
    ldm? N, {N, D}
    (push|pop)? {LIST(|, lr)}
    (add|sub)? sp, #(4|8|60)
    pld? [N, #0..255]
"""
# SKIPPED is some other fragment.
FLOW = """
    bCONDITION(|.w) 1f; SKIPPED; 1:
    b(|.w) 1f; SKIPPED; 1:
    (cbz|cbnz) r0..7, 1f; SKIPPED; 1:
    b 2f; 1: SKIPPED; b 3f; .space (2|300|3000); 2: bCONDITION 1b; 3:
    it EVEN; bEVEN 1f; SKIPPED; 1:
    bl 1f; b 2f; 1: push {D, lr}; SKIPPED; pop {D, pc}; 2:
    bl 1f; b 2f; 1: (bx lr|mov pc, lr|push {lr}; pop {pc}|str lr, [sp, #-4]!; ldr pc, [sp], #4); 2:
    adr.w D, 1f; adds D, #1; (bx|blx|mov pc,) D; SKIPPED; 1:
    mov D, #2; add pc, D; nop; adds N, #1; nop
    and M, #1; tbb [pc, M]; 1: .byte 1, (2f - 1b) / 2; SKIPPED; 2:
    and M, #1; tbh [pc, M, lsl #1]; 1: .hword 2, (2f - 1b) / 2; SKIPPED; 2:
    mov D, #1..5; 1: adcs N, N, M; subs D, #1; bne 1b
    ldrex D, [sp, #8]; (clrex|nop); strex A, M, [sp, #8]; strex N, D, [sp, #8]
    (ldrexb D, [sp]; strexb|ldrexh D, [sp]; strexh) A, M, [sp]
    muls r0, r1, r0; isb; adr r0..7, 1f; .balign 4; 1:
    msr apsr_nzcvq, N
    msr (primask|faultmask), N; mrs D, primask; mrs A, faultmask; cps(id|ie) (i|f); mrs M, primask
"""


def word(random):
    edge = random.choice(EDGES)
    wide = random.getrandbits(random.choice((8, 16, 32, 32)))
    return random.choice((edge, -edge, edge - 1, wide, wide, -wide)) & 0xFFFF_FFFF


def _load(register, value):
    return f"movw {register}, #{value & 0xFFFF}; movt {register}, #{value >> 16}"


def _fill(random, templates, registers, condition=""):
    text = random.choice(templates.strip().splitlines()).strip()
    choice = re.compile(r"\(([^()|]*(?:\|[^()|]*)+)\)")
    while choice.search(text):
        text = choice.sub(lambda found: random.choice(found[1].split("|")), text)
    text = re.sub(r"(-?\d+)\.\.(-?\d+)", lambda x: str(random.randint(int(x[1]), int(x[2]))), text)
    byte, lowest = random.getrandbits(8), random.randrange(32)
    repeated = byte * random.choice((0x1_0001, 0x100_0100, 0x101_0101))
    shift = f"{random.choice(('lsl', 'lsr', 'asr', 'ror'))} #{random.randint(1, 31)}"
    others = [x for x in registers if x not in (registers[1], "lr")]
    words = dict(zip("DNMA", registers, strict=False)) | {
        "CONSTANT": f"#{random.choice((repeated, byte << random.randrange(25)))}",
        "SHIFT": random.choice((shift, shift, shift, "rrx", "lsr #32", "asr #32")),
        "FIELD": f"#{lowest}, #{random.randint(1, 32 - lowest)}",
        "WORDS": str(4 * byte),
        "LIST": ", ".join(sorted(random.sample(others, random.randint(2, 6)), key=_number)),
        "CONDITION": random.choice(CONDITIONS),
        "EVEN": random.choice(CONDITIONS),
        "SKIPPED": "SKIPPED",
    }
    return re.sub(r"[A-Z]+", lambda found: words[found[0]], text).replace("?", condition)


def _number(register):
    return int(register[1:])


def fragment(random):
    """Operands, then one instruction, an IT block or a branch."""
    pool = [f"r{n}" for n in range(random.choice((8, 13)))]
    registers = random.sample(pool, len(pool))
    setup = [_load(register, word(random)) for register in registers[:4]]
    pointers = [_load(registers[1], SRAM + 4 * random.randint(1024, 1200))]
    pointers.append(_load(registers[2], random.randrange(128)))
    kind = random.choice((DATA, DATA, DATA, MEMORY, MEMORY, FLOW, "it"))
    if kind == "it":
        first = random.randrange(len(CONDITIONS))
        elses = [0, *random.choices((0, 1), k=random.randrange(4))]
        kinds = [random.choice((DATA, MEMORY)), DATA, DATA, DATA]
        body = [f"i{''.join('te'[x] for x in elses)} {CONDITIONS[first]}"]
        for flip, templates in zip(elses, kinds, strict=False):
            body.append(_fill(random, templates, registers, CONDITIONS[first ^ flip]))
        kind = kinds[0]
    else:
        body = [_fill(random, kind, registers).replace("SKIPPED", _fill(random, DATA, registers))]
    return "; ".join([*setup, *(pointers if kind == MEMORY else []), *body])
