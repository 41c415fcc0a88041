"""The loops that the PowerPC and the SPU share."""

import array
from typing import Any

import cellar
from corepy.arch.ppc.types import ppc_types
from corepy.arch.spu.types import spu_types
from corepy.arch.vmx.types import vmx_types
from corepy.spre.variables import Variable

CTR, DEC, INC = range(3)

TYPES = {
    "B": cellar.u8,
    "b": cellar.i8,
    "H": cellar.u16,
    "h": cellar.i16,
    "I": cellar.u32,
    "i": cellar.i32,
    "L": cellar.u32,
    "l": cellar.i32,
    "f": cellar.f32,
    "d": cellar.f64,
}
CLASSES = {
    cellar.spu.r: spu_types.CLASSES,
    cellar.ppu.v: vmx_types.CLASSES,
    **dict.fromkeys((cellar.ppu.r, cellar.ppu.f), ppc_types.CLASSES),
}


def type_of(typecode: str) -> cellar.Type:
    if typecode not in TYPES:
        raise cellar.Error(f"variables cannot have typecode {typecode!r}: use one of {''.join(TYPES)}")
    return TYPES[typecode]


class memory_desc:
    """`size` items at an address, in main memory or local store."""

    def __init__(self, typecode: str, addr: Any = None, size: Any = None) -> None:
        self.typecode, self.addr, self.size = typecode, addr, size
        self.r_addr: object = None
        self.r_size: object = None

    def __len__(self) -> int:
        return int(self.size)

    def __repr__(self) -> str:
        return f"memory_desc({self.typecode!r}, {self.addr}, {self.size})"

    def nbytes(self) -> int:
        return len(self) * cellar.size_of(type_of(self.typecode))

    def from_array(self, data: Any) -> None:
        self._data = data
        self.addr = data.buffer_info()[0] if isinstance(data, array.array | cellar.Array) else data
        self.size = memoryview(data).nbytes // cellar.size_of(type_of(self.typecode))

    from_buffer = from_ibuffer = from_array

    def set_addr_reg(self, reg: object) -> None:
        self.r_addr = reg

    def set_size_reg(self, reg: object) -> None:
        """The register holds a count of bytes."""
        self.r_size = reg

    def _move(self, code: cellar.Stream, command: int, lsa: object, tag: int) -> None:
        address = self.addr if self.r_addr is None else self.r_addr
        cellar.spu.transfer(code, command, lsa, address, self.nbytes() if self.r_size is None else self.r_size, tag)

    def get(self, code: cellar.Stream, lsa: object, tag: int = 1) -> None:
        self._move(code, cellar.spu.GET, lsa, tag)

    def put(self, code: cellar.Stream, lsa: object, tag: int = 2) -> None:
        self._move(code, cellar.spu.PUT, lsa, tag)


class Iterator:
    """Gives a loop's variables CorePy's classes."""

    def __init__(self, code: cellar.Stream, loop: cellar.Loop) -> None:
        self.code, self.loop = code, loop

    def __iter__(self) -> "Iterator":
        iter(self.loop)
        return self

    def __next__(self) -> Any:
        current = next(self.loop)
        self._current = [self._wrap(each) for each in current] if isinstance(current, tuple) else self._wrap(current)
        return self._current

    def _wrap(self, variable: cellar.Variable) -> Variable:
        return CLASSES[variable.reg.bank][variable.type](code=self.code, reg=variable)

    def get_current(self) -> Any:
        return self._current

    def set_start_reg(self, reg: object) -> None:
        self.loop.start = reg

    def set_stop_reg(self, reg: object) -> None:
        self.loop.stop = reg

    set_external_stop = set_ea_size_reg = set_stop_reg
    set_ea_addr_reg = set_start_reg

    @property
    def r_count(self) -> cellar.Register:
        return self.loop.counter.reg

    @property
    def continue_label(self) -> cellar.Label:
        return self.loop.next

    def add_continue(self, code: cellar.Stream, idx: int, branch_inst: Any = None) -> None:
        """Replaces instruction `idx` with a branch to the end of the body."""
        with cellar.Stream(code):
            code[idx] = (branch_inst or (cellar.spu.br if code.target == "SPU" else cellar.ppu.b))(self.loop.next)


class syn_range(Iterator):
    def __init__(self, code: cellar.Stream, start: object, stop: object = None, step: int = 1, mode: int = INC) -> None:
        counter = cellar.i32 if code.target == "SPU" else cellar.u32
        super().__init__(code, cellar.Loop(code, start, stop, step, type=counter, count_register=mode == CTR))


class syn_iter(syn_range):
    """Every loop has a hint, whatever `hint` says."""

    def __init__(self, code: cellar.Stream, count: Any, step: int = 1, mode: int = INC, hint: bool = True) -> None:
        if mode not in (CTR, DEC, INC):
            raise ValueError(f"there is no mode {mode!r}: use CTR, DEC or INC")
        count = int(count) if isinstance(count, float) else count
        if mode == DEC:
            super().__init__(code, count, 0, -step)
        else:
            super().__init__(code, 0, count, step, mode)


class var_iter(Iterator):
    vectors = False

    def __init__(
        self,
        code: cellar.Stream,
        data: Any,
        step: int = 1,
        length: int | None = None,
        store_only: bool = False,
        addr_reg: object = None,
        save: bool = True,
        type_cls: type[Variable] | None = None,
    ) -> None:
        self.data = data
        described = isinstance(data, memory_desc)
        lane = type_cls.lane if type_cls else type_of(data.typecode) if described or addr_reg is not None else None
        address = addr_reg if addr_reg is not None else data.addr if described else data
        if length is None and address is not data:
            length = len(data)
        loop = cellar.Elements(
            code, address, length, lane, vectors=self.vectors, stride=step, loads=not store_only, stores=save
        )
        super().__init__(code, loop)


class vector_iter(var_iter):
    vectors = True


class zip_iter(Iterator):
    def __init__(self, code: cellar.Stream, *iters: Iterator) -> None:
        self.iters = iters
        super().__init__(code, cellar.Zip(*(each.loop for each in iters)))


def parallel(iterator: Iterator) -> Iterator:
    """Gives each core of a parallel program its own block of the iterations."""
    iterator.loop.parallel = True
    return iterator
