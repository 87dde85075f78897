"""A decoded instruction: what decoding gives, and all that execution and timing see of the code.

Two extra registers keep the operations few. MOV is ORR with ZERO, and CMP is SUB into DISCARD.
"""

from __future__ import annotations

from enum import IntEnum, auto

from simulator.fields import Index, Int8, Int16, Int32

SP, LR, PC, ZERO, DISCARD = 13, 14, 15, 16, 17
ALWAYS = 14  # the condition AL


class Op(IntEnum):
    """Ordered so that a comparison selects a group."""

    # d = n op shift(m | imm)
    ADD = 0
    SUB = auto()
    ADC = auto()
    SBC = auto()
    RSB = auto()
    AND = auto()
    BIC = auto()
    ORR = auto()
    ORN = auto()
    EOR = auto()
    # The rest of data processing
    EXTRACT = auto()  # UBFX, SBFX, UXTB, SXTH and kin
    INSERT = auto()  # BFI, BFC, MOVT
    SATURATE = auto()
    CLZ = auto()
    RBIT = auto()
    REV = auto()
    REV16 = auto()
    REVSH = auto()
    MUL = auto()
    MLA = auto()
    MLS = auto()
    MULL = auto()  # a:d = n * m
    MLAL = auto()
    DIV = auto()
    # Memory, at n + (m << amount) + imm
    LOAD = auto()
    STORE = auto()
    LOAD_EXCLUSIVE = auto()
    STORE_EXCLUSIVE = auto()  # the status goes to a
    TABLE_BRANCH = auto()
    LOAD_DUAL = auto()  # d and a
    STORE_DUAL = auto()
    LOAD_MULTIPLE = auto()
    STORE_MULTIPLE = auto()
    # Branches; the return address goes to d
    B = auto()
    CBZ = auto()  # and CBNZ: the condition tests n
    BX = auto()
    ISB = auto()  # branches to the next instruction
    # Control
    IT = auto()
    NOP = auto()
    BARRIER = auto()
    CLREX = auto()
    MRS = auto()
    MSR = auto()
    CPS = auto()
    SEV = auto()
    WFE = auto()
    WFI = auto()
    SVC = auto()
    BKPT = auto()
    UNDEFINED = auto()


LSL, LSR, ASR, ROR, RRX = range(5)
FLAGS_OUTSIDE_IT, FLAGS_ALWAYS = 1, 3


class Instruction:
    imm: int
    writes: Int32  # a bit for each register that it writes
    addressing: Int32  # a bit for each register that its address is made of
    registers: Int16  # the list of a load or store multiple
    length: Int8  # in bytes
    op: Int8
    d: Index
    n: Index
    m: Index
    a: Index
    shift: Int8
    amount: Int8  # of the shift; the low byte of register a is added for data processing
    size: Int8  # bytes transferred in all, or the bits in a field
    signed: bool
    sets_flags: Int8
    condition: Int8
    post_index: bool  # the offset applies only after the access
    writeback: bool
