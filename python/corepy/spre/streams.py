"""Programs and their streams.

In the later dialect a Program owns the registers and is made of streams. In the earlier one a stream stands alone;
here it then has a Program of its own, so both have every method.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

import cellar
from cellar import Bank, Label, Register

BANKS = {"SPU": {"gp": cellar.spu.r}, "PPU": {"gp": cellar.ppu.r, "fp": cellar.ppu.f, "vector": cellar.ppu.v}}


class RegisterType:
    """Such as GPRegister. Calling it names a register outright, as 3 or "r3"."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank

    def __call__(self, name: int | str) -> Register:
        return self.bank[name if isinstance(name, int) else int(name[1:])]

    def __instancecheck__(self, other: object) -> bool:
        return isinstance(other, Register) and other.bank is self.bank


Kind = str | RegisterType | None


class Resources:
    """The registers, labels and storage of a program."""

    prgm: "Program"

    @property
    def _home(self) -> cellar.Stream:
        """Where a variable goes if it is given only a register from here."""
        return self if isinstance(self, cellar.Stream) else self.prgm.root

    def _bank(self, kind: Kind) -> Bank:
        banks = BANKS[self.prgm.root.target]
        if isinstance(kind, RegisterType):
            return kind.bank
        if (kind or "gp") not in banks:
            raise cellar.Error(f"there are no registers of type {kind!r}: use one of {', '.join(banks)}")
        return banks[kind or "gp"]

    def acquire_register(
        self, reg_type: Kind = None, reg_name: int | str | None = None, reg: int | None = None
    ) -> Register:
        bank, name = self._bank(reg_type), reg if reg_name is None else reg_name
        return self._home.acquire(bank) if name is None else self._home.acquire(RegisterType(bank)(name))

    def acquire_registers(self, n: int, reg_type: Kind = None) -> list[Register]:
        return [self.acquire_register(reg_type) for _ in range(n)]

    def release_register(self, reg: object) -> None:
        self.prgm.root.release(reg)

    def release_registers(self, regs: Iterable[object]) -> None:
        self.prgm.root.release(*regs)

    def registers_available(self, reg_type: Kind = None) -> int:
        return self.prgm.root.available(self._bank(reg_type))

    @property
    def gp_return(self) -> Register:
        return self._home.result()

    @property
    def fp_return(self) -> Register:
        return self._home.result(BANKS[self.prgm.root.target].get("fp"))

    @property
    def vx_return(self) -> Register:
        return self._home.result(BANKS[self.prgm.root.target].get("vector"))

    @property
    def r_zero(self) -> Register:
        return self._bank(None)[0]

    def get_label(self, name: str) -> Label:
        if name not in self.prgm.labels:
            self.prgm.labels[name] = self.prgm.root.label(name)
        return self.prgm.labels[name]

    def has_label(self, name: str) -> bool:
        return name in self.prgm.labels

    def get_unique_label(self, name: str = "") -> Label:
        return self.prgm.root.label(name)

    @property
    def lbl_body(self) -> Label:
        return self.prgm.root.entry

    lbl_prologue = lbl_body

    @property
    def lbl_epilogue(self) -> Label:
        return self.prgm.root.exit

    def add_storage(self, key: Any, val: object = None) -> None:
        self.prgm.root.keep(key if val is None else val)
        if val is not None:
            self.prgm.storage[key] = val

    def get_storage(self, key: Any) -> Any:
        return self.prgm.storage.get(key)

    def acquire_localstore(self, size: int) -> int:
        return self.prgm.root.reserve_local(size)


class InstructionStream(cellar.Stream, Resources):
    program_type: ClassVar[type["Program"]]

    def __init__(
        self, prgm: "Program | None" = None, debug: bool = False, optimize: bool = False, allocate: bool = False
    ) -> None:
        self.alone = prgm is None
        self.prgm = self.program_type(optimize=optimize, allocate=allocate) if prgm is None else prgm
        self.debug = debug
        super().__init__(self.prgm.root)
        if self.alone:
            self.prgm.add(self)

    def __iadd__(self, more: object) -> Self:
        self.add(more)
        return self

    def __add__(self, other: object) -> "InstructionStream":
        both = self.prgm.get_stream()
        both.add(self)
        both.add(other)
        return both

    def __bool__(self) -> bool:
        return True

    def size(self) -> int:
        return len(self)

    def set_debug(self, debug: bool) -> None:
        self.debug = debug

    def reset(self) -> None:
        self.clear()
        if self.alone:
            self.prgm.reset()
            self.prgm.add(self)

    def print_code(self, pro: bool = False, epi: bool = False, binary: bool = False, hex: bool = False) -> None:
        """The listing is always the same: addresses, words and instructions, to the end."""
        print(self.listing(), end="")


class Program(Resources):
    """`optimize` schedules the code, and `allocate` lifts the limit on registers."""

    target: ClassVar[str]
    stream_type: ClassVar[type[InstructionStream]] = InstructionStream

    def __init__(
        self, debug: bool = False, *, optimize: bool = False, allocate: bool = False, root: cellar.Stream | None = None
    ) -> None:
        self.root = cellar.Stream(self.target, schedule=optimize, allocate=allocate) if root is None else root
        self.streams: list[cellar.Stream] = []
        self.labels: dict[str, Label] = {}
        self.storage: dict[Any, object] = {}
        self._linked: tuple[list[int], cellar.Stream] | None = None

    @property
    def prgm(self) -> "Program":  # type: ignore[override]
        return self

    def get_stream(self) -> InstructionStream:
        return self.stream_type(self)

    def add(self, stream: InstructionStream) -> int:
        """The stream may still grow afterwards."""
        if not isinstance(stream, InstructionStream) or stream.prgm is not self:
            raise TypeError("a Program takes only streams from its own get_stream()")
        self.streams.append(stream)
        return len(self.streams)

    def __iadd__(self, stream: InstructionStream) -> Self:
        self.add(stream)
        return self

    def __len__(self) -> int:
        return len(self.streams)

    def __iter__(self) -> Iterator[cellar.Stream]:
        return iter(self.streams)

    def __str__(self) -> str:
        return self.linked().listing()

    def reset(self) -> None:
        self.root.reset()
        self.streams, self.labels, self.storage, self._linked = [], {}, {}, None

    def linked(self) -> cellar.Stream:
        """The whole program as one stream, for running, timing or saving."""
        if len(self.streams) == 1:
            return self.streams[0]
        revisions = [stream.revision for stream in self.streams]
        if self._linked is None or self._linked[0] != revisions:
            whole = cellar.Stream(self.root)
            for stream in self.streams:
                whole.add(stream)
            self._linked = revisions, whole
        return self._linked[1]

    def cache_code(self) -> None:
        self.linked().words()

    def print_code(self, pro: bool = False, epi: bool = False, binary: bool = False, hex: bool = False) -> None:
        print(self, end="")


class ParallelProgram(Program):
    """Runs on `n_spus` cores at once. The registers that tell a run its share are set when first asked for."""

    def __init__(self, debug: bool = False, *, optimize: bool = False, allocate: bool = False) -> None:
        super().__init__(debug, optimize=optimize, allocate=allocate)
        self.raw_data_size: int | None = None
        self._shares: dict[str, Register] = {}

    def _share(self, name: str, value: object) -> Register:
        if name not in self._shares:
            self._shares[name] = self.acquire_register()
            setup = cellar.Stream(self.root)
            cellar.assign(setup, self._shares[name], value)
            self.streams.insert(0, setup)
            self._linked = None
        return self._shares[name]

    def _block_size(self) -> cellar.Value:
        if self.raw_data_size is None:
            raise cellar.Error("set raw_data_size before asking for a block's size or offset")
        return self.raw_data_size / cellar.ranks(self.root)

    @property
    def r_rank(self) -> Register:
        return self._share("rank", cellar.rank(self.root))

    @property
    def r_size(self) -> Register:
        return self._share("size", cellar.ranks(self.root))

    @property
    def r_block_size(self) -> Register:
        return self._share("block", self._block_size())

    @property
    def r_offset(self) -> Register:
        return self._share("offset", self._block_size() * cellar.rank(self.root))

    def acquire_block_registers(self) -> None:
        """They are acquired when they are used."""

    def release_parallel_registers(self) -> None:
        self.release_registers(self._shares.values())
        self._shares.clear()


class ParallelInstructionStream(InstructionStream):
    """A stream that stands alone, with the attributes of a ParallelProgram."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self.prgm, name) if name != "prgm" else object.__getattribute__(self, name)

    @property
    def raw_data_size(self) -> Any:
        return vars(self.prgm)["raw_data_size"]

    @raw_data_size.setter
    def raw_data_size(self, size: int) -> None:
        vars(self.prgm)["raw_data_size"] = size
