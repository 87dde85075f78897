"""Bit arithmetic. A register's value is held unsigned, in a 64-bit integer."""

from __future__ import annotations

WORD = 0xFFFF_FFFF


def sign_extend(value: int, width: int) -> int:
    """The low `width` bits of `value` as a signed number."""
    sign = 1 << (width - 1)
    return ((value & (2 * sign - 1)) ^ sign) - sign


def number(word: int, signed: bool) -> int:
    return sign_extend(word, 32) if signed else word


def rotate_right(word: int, amount: int) -> int:
    return (word >> amount | word << (32 - amount)) & WORD


def bit_length(value: int) -> int:
    length = 0
    while value:
        value >>= 1
        length += 1
    return length
