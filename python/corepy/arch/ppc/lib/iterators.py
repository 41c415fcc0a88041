"""Loops for the PowerPC and its vector unit."""

from corepy.arch.ppc.platform import ParallelInstructionStream
from corepy.spre.iterators import (
    CTR,
    DEC,
    INC,
    memory_desc,
    parallel,
    syn_iter,
    syn_range,
    var_iter,
    vector_iter,
    zip_iter,
)

# fmt: off
__all__ = [
    "CTR", "DEC", "INC", "ParallelInstructionStream", "memory_desc", "parallel", "syn_iter", "syn_range", "var_iter",
    "vector_iter", "zip_iter",
]
