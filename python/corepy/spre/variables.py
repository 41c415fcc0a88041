"""Variables whose class is their type, and instructions that stand for several."""

import array
from types import ModuleType
from typing import Any, ClassVar

import cellar
from corepy.spre.streams import BANKS, InstructionStream, Program


class Expression(cellar.Value):
    def eval(self, code: cellar.Stream, reg: object = None) -> object:
        reg = code.acquire() if reg is None else reg
        cellar.assign(code, reg, self)
        return reg


def lanes_of(value: object) -> object:
    """To CorePy, an array that is assigned is the vector's contents."""
    return value.tolist()[: 16 // value.itemsize] if isinstance(value, array.array | cellar.Array) else value


class Variable(cellar.Variable):
    target: ClassVar[str]
    lane: ClassVar[cellar.Type]
    is_vector: ClassVar[bool] = False

    def __init__(self, value: object = None, code: cellar.Stream | None = None, reg: Any = None) -> None:
        if code is None:
            code = cellar.active(self.target)
        if code is None and reg is not None:
            code = getattr(reg, "code", None)
        if code is None:
            raise cellar.Error("a variable needs a stream: pass `code`, or call set_active_code first")
        super().__init__(code, self.lane, lanes_of(value), vector=self.is_vector, reg=reg)
        self.code: Any = code
        self.value = value

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, lanes_of(value) if name == "v" else value)

    @classmethod
    def cast(cls, other: object) -> cellar.Value:
        if isinstance(other, cellar.Variable):
            return cls(code=getattr(other, "code", other.stream), reg=other)
        return cellar.Value(other, cls.lane)

    def release_register(self, force: object = False) -> None:
        self.release()


class ExtendedInstruction:
    """A subclass's `block` makes instructions of `isa_module`, while the stream that it is added to is active."""

    isa_module: ClassVar[ModuleType]

    def __init__(self, *operands: Any, **keywords: Any) -> None:
        self._operands, self._keywords = operands, keywords
        self._taken_by = None
        if (active := self.get_active_code()) is not None:
            self.add_to(active)
            self._taken_by = active

    def block(self, *operands: Any, **keywords: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} needs a method `block` that makes its instructions")

    def get_active_code(self) -> Any:
        return self.isa_module.get_active_code()

    def add_to(self, code: cellar.Stream) -> None:
        taken_by, self._taken_by = self._taken_by, None
        if code is not taken_by:
            with code:
                self.block(*self._operands, **self._keywords)

    @classmethod
    def ex(cls, *operands: object) -> Expression:
        def add(code: cellar.Stream, *all_operands: object) -> None:
            with InstructionStream(Program(root=code)) as piece:
                cls(*all_operands)
            code.add(piece)

        return Expression(cellar.recipe(BANKS[cls.isa_module.TARGET]["gp"], add, *operands), cellar.bits)


def typed(name: str, target: str, lane: cellar.Type, vector: bool = False) -> type[Variable]:
    return type(name, (Variable,), {"target": target, "lane": lane, "is_vector": vector})
