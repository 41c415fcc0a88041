"""Aligned arrays that running programs share."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import cellar


class extarray(cellar.Array):
    """Its bytes are big-endian, as they were on the Cell."""

    def __init__(self, typecode: str, init: float | Iterable[Any] | None = None, huge: bool = False) -> None:
        super().__init__(typecode, init if isinstance(init, Iterable) else int(init or 0))

    def change_type(self, typecode: str) -> None:
        size = len(self) * self.itemsize
        self._set_type(typecode)
        self._set_length(size // self._item.size)

    def set_length(self, length: int) -> None:
        self._set_length(length)

    def alloc(self, length: int) -> None:
        used = len(self)
        self._set_length(length)
        self._set_length(used)

    def clear(self) -> None:
        self.copy_direct(bytes(len(self) * self.itemsize))

    def byteswap(self) -> None:
        data, size = self.tobytes(), self.itemsize
        self.copy_direct(b"".join(data[at : at + size][::-1] for at in range(0, len(data), size)))

    def copy_direct(self, data: bytes) -> None:
        self._set_length(max(len(self), len(data) // self.itemsize))
        self.processor.write(self, data)

    def fromlist(self, items: Iterable[Any]) -> None:
        self.extend(items)

    def frombytes(self, data: bytes) -> None:
        self.copy_direct(self.tobytes() + data)

    def tobytes(self) -> bytes:
        return bytes(self)

    fromstring, tostring = frombytes, tobytes

    def tofile(self, file: BinaryIO) -> None:
        file.write(self.tobytes())

    def synchronize(self) -> None:
        """Programs see every write at once."""
