"""The flash interface: wait states only."""

from simulator.stm32.state import Design, Field, Kind, bits, unit_at

ADDRESS = 0x4002_2000
UNIT = unit_at(ADDRESS)
HZ_PER_WAIT_STATE = 24_000_000

ACR = 0
LATENCY = Field(ACR, 0, 3)
PRFTBS = Field(ACR, 5)

DESIGN = Design(
    Kind.FLASH,
    names=["ACR", "KEYR", "OPTKEYR", "SR", "CR", "AR", "", "OBR", "WRPR"],
    modelled={ACR: bits(LATENCY, PRFTBS)},
    reset={ACR: 0x30},
)
