"""An IEC 61131-3 toolchain."""
