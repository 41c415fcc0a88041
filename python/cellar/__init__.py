"""Builds and runs code for the Cell Broadband Engine: streams of instructions, SPU executables and C kernels."""

from cellar import ppu, spu
from cellar._native import (
    Bank,
    Blocks,
    Counts,
    Elements,
    Error,
    Fault,
    Instruction,
    Label,
    Line,
    Loop,
    Mnemonic,
    Processor,
    Program,
    Register,
    Run,
    Stream,
    Timing,
    Type,
    Value,
    Variable,
    Zip,
    active,
    assign,
    branch_if,
    fmadd,
    fmsub,
    join,
    rank,
    ranks,
    recipe,
    select,
    set_active,
    size_of,
    sqrt,
)
from cellar.arrays import Array
from cellar.compiler import CompileError, compile

bits, u8, i8, u16, i16, u32, i32, f32, f64 = Type

# fmt: off
__all__ = [
    "Array", "Bank", "Blocks", "CompileError", "Counts", "Elements", "Error", "Fault", "Instruction", "Label", "Line",
    "Loop", "Mnemonic", "Processor", "Program", "Register", "Run", "Stream", "Timing", "Type", "Value", "Variable",
    "Zip", "active", "assign", "bits", "branch_if", "compile", "f32", "f64", "fmadd", "fmsub", "i8", "i16", "i32",
    "join", "ppu", "rank", "ranks", "recipe", "select", "set_active", "size_of", "spu", "sqrt", "u8", "u16",
    "u32",
]
