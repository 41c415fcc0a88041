"""Arrays that lie in main memory."""

import struct
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex

from cellar._native import Processor, Storage

TYPECODES = tuple("bBhHiIlLqQfd")


class Array(Storage):
    """Like `array.array`, but big-endian and shared with running programs: neither side waits for a copy.

    `numpy.asarray` gives a view of it. Growing it may change its address.
    """

    def __init__(self, typecode: str, items: int | Iterable[Any] = 0, processor: Processor | None = None) -> None:
        """`items` are the first values, or how many zeroes to start with."""
        self.processor = processor or Processor.default()
        self._set_type(typecode)
        values = list(items) if isinstance(items, Iterable) else []
        length = len(values) if isinstance(items, Iterable) else items
        if length < 0:
            raise ValueError(f"an array cannot have {length} items")
        super().__init__(self.processor, length * self._item.size)
        self._set_length(length)
        self._pack(0, values)

    def _set_type(self, typecode: str) -> None:
        if typecode not in TYPECODES:
            raise ValueError(f"there is no typecode {typecode!r}: use one of {''.join(TYPECODES)}")
        self.typecode = typecode
        self._item = struct.Struct(">" + typecode)

    def _set_length(self, length: int) -> None:
        self.arrange(self.processor, self._item.format, self._item.size, length)

    def _encode(self, values: list[Any]) -> bytes:
        try:
            return struct.pack(f">{len(values)}{self.typecode}", *values)
        except struct.error as error:
            raise ValueError(f"an array of type {self.typecode!r} cannot hold that: {error}") from None

    def _pack(self, index: int, values: list[Any]) -> None:
        self.processor.write(self.address + index * self.itemsize, self._encode(values))

    def _position(self, index: SupportsIndex) -> int:
        try:
            return range(len(self))[index]
        except IndexError:
            raise IndexError(f"an array of {len(self)} items has no item {index}") from None

    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return self.tolist()[index]
        return self._item.unpack_from(self, self._position(index) * self.itemsize)[0]

    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if not isinstance(index, slice):
            self._pack(self._position(index), [value])
            return
        for position, item in list(zip(range(len(self))[index], value, strict=True)):
            self._pack(position, [item])

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.typecode!r}, {self.tolist()})"

    def tolist(self) -> list[Any]:
        return list(struct.unpack_from(f">{len(self)}{self.typecode}", self))

    def extend(self, items: Iterable[Any]) -> None:
        data, end = self._encode(list(items)), len(self)
        self._set_length(end + len(data) // self.itemsize)
        self.processor.write(self.address + end * self.itemsize, data)

    def append(self, item: Any) -> None:
        self.extend([item])

    def buffer_info(self) -> tuple[int, int]:
        """Its address in main memory, and its length."""
        return self.address, len(self)
