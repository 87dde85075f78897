"""The narrow types of a record's fields. See `simulator.cortexm.records`."""

from typing import Annotated

Int8 = Annotated[int, "int8"]
Int16 = Annotated[int, "int16"]
Int32 = Annotated[int, "int32"]
Index = Annotated[int, "uint8"]  # unsigned, which spares numba's test for a negative index
Index16 = Annotated[int, "uint16"]
