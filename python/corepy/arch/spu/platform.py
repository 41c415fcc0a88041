"""Programs and processors for the SPU."""

from typing import Any

import cellar
from corepy.arch.spu import spu_exec as spu_exec
from corepy.spre import execution, streams
from corepy.spre.execution import ExecParams as ExecParams

WORD_TYPE, WORD_SIZE, WORD_BITS = "I", 4, 32
N_SPUS = spu_exec.get_num_avail_spus()

# The register and the word in it.
spu_param_1, spu_param_2, spu_param_3 = (3, 1), (3, 2), (3, 3)
spu_param_4, spu_param_5, spu_param_6 = (4, 1), (4, 2), (4, 3)
spu_param_7, spu_param_8, spu_param_9, spu_param_10 = (5, 0), (5, 1), (5, 2), (5, 3)

SPURegister = streams.RegisterType(cellar.spu.r)


class Program(streams.Program):
    target = "SPU"


class ParallelProgram(streams.ParallelProgram, Program):
    pass


class InstructionStream(streams.InstructionStream):
    program_type = Program


class ParallelInstructionStream(streams.ParallelInstructionStream):
    program_type = ParallelProgram


Program.stream_type = InstructionStream


class NativeInstructionStream(cellar.Program):
    """An SPU executable, by its path."""


class Processor(execution.Processor):
    target = "SPU"

    def execute(self, prgm: Any, mode: str = "int", *more: Any, **keywords: Any) -> Any:
        if not isinstance(prgm, cellar.Program):
            return super().execute(prgm, mode, *more, **keywords)
        return self._execute_native(prgm, mode, *more, **keywords)

    def _execute_native(
        self, program: cellar.Program, mode: str, async_: bool = False, params: ExecParams | None = None
    ) -> Any:
        thread = spu_exec.run_native_code_async(program, params, mode)
        return self._hold(thread) if async_ or mode == "async" else spu_exec.join_native_code(thread)


class aligned_memory(cellar.Array):
    def __init__(self, size: int, alignment: int = 128, typecode: str = "B") -> None:
        super().__init__(typecode, size)

    def copy_to(self, source: object, size: int) -> None:
        """Fills this from an array, or from an address in one."""
        self.processor.write(self, self.processor.read(source, size * self.itemsize))

    def copy_from(self, destination: object, size: int) -> None:
        self.processor.write(destination, self.processor.read(self, size * self.itemsize))

    def word_at(self, index: int, signed: bool = False) -> int:
        return int.from_bytes(self.processor.read(self.address + index * WORD_SIZE, WORD_SIZE), signed=signed)


def copy_param(code: cellar.Stream, target: object, source: tuple[int, int]) -> None:
    cellar.assign(code, target, cellar.spu.rotqbyi.ex(SPURegister(source[0]), source[1] * WORD_SIZE))
