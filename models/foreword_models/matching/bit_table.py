"""Which features each of many texts has, at one bit for a text and a hashed feature.

The table is stored by feature, not by text. So a search reads only the rows of its own features,
and deals with 64 texts in one operation.
"""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.uint32]
STEP = 512
"""Texts entered at a time: few enough to stay in the cache, and not to hold up other threads."""
_MIXER, _SPREADER = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)


class BitTable:
    def __init__(self, texts: int, hash_bits: int) -> None:
        self._shift = 32 - hash_bits
        self.bits = np.zeros((1 << hash_bits, -(-texts // STEP) * STEP // 64), np.uint64)

    def rows(self, features: Numbers) -> Numbers:
        return np.asarray((features ^ features >> 15) * _SPREADER >> self._shift)

    def enter(self, start: int, features: Numbers, counts: list[int]) -> NDArray[np.uint16]:
        """One step's features, with how many belong to each text. Tells how many bits each set."""
        bits = np.zeros((len(self.bits), STEP), np.uint8)
        bits.ravel()[self.rows(features) * STEP + np.repeat(np.arange(len(counts)), counts)] = 1
        self.bits[:, start // 64 : (start + STEP) // 64] = np.packbits(bits, axis=1).view(np.uint64)
        return np.asarray(bits.sum(0, np.uint16))


def code_points(text: str) -> Numbers:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def combined(first: Numbers, second: Numbers) -> Numbers:
    return first * _MIXER + second


def column_sums(bits: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """How many rows have each bit set. The rows are overwritten.

    Half of the rows are added to the other half until one is left, as by a binary adder. The sums
    are kept as one array for each binary digit.
    """
    digits, count = [bits], len(bits)
    while count > 1:
        half, kept = count // 2, count - count // 2
        carries = np.zeros((kept, bits.shape[1]), np.uint64)
        carry = np.bitwise_and(bits[:half], bits[kept:count], out=carries[:half])
        bits[:half] ^= bits[kept:count]
        for digit in digits[1:]:
            one, other = digit[:half], digit[kept:count]
            both = one & other
            other ^= one
            np.bitwise_xor(other, carry, out=one)
            carry &= other
            carry |= both
        digits.append(carries)
        count = kept
    sums = np.zeros(bits.shape[1] * 64, np.uint8)
    for digit in reversed(digits):
        sums += sums
        sums += np.unpackbits(digit[0].view(np.uint8))
    return sums
