"""What CorePy's platforms have in common, under the names that its programs look for here."""

from cellar import Instruction, Label, Register
from corepy.spre.execution import ExecParams, Processor
from corepy.spre.streams import InstructionStream, Program
from corepy.spre.variables import Expression, ExtendedInstruction, Variable

__all__ = [
    "ExecParams",
    "Expression",
    "ExtendedInstruction",
    "Instruction",
    "InstructionStream",
    "Label",
    "Processor",
    "Program",
    "Register",
    "Variable",
]
