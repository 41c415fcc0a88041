"""Programs and processors for the PowerPC."""

import cellar
from corepy.spre import execution, streams
from corepy.spre.execution import ExecParams as ExecParams

WORD_TYPE, WORD_SIZE, WORD_BITS = "I", 4, 32
gp_return, fp_return = 3, 1
gp_param_1, gp_param_2, gp_param_3 = 3, 4, 5

GPRegister, FPRegister, VMXRegister = map(streams.RegisterType, (cellar.ppu.r, cellar.ppu.f, cellar.ppu.v))


class Program(streams.Program):
    target = "PPU"


class ParallelProgram(streams.ParallelProgram, Program):
    pass


class InstructionStream(streams.InstructionStream):
    program_type = Program


class ParallelInstructionStream(streams.ParallelInstructionStream):
    program_type = ParallelProgram


Program.stream_type = InstructionStream


class Processor(execution.Processor):
    target = "PPU"


def copy_param(code: cellar.Stream, target: object, param: int) -> None:
    cellar.assign(code, target, GPRegister(param))
