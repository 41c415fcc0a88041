"""The instructions of the PowerPC and VMX, and the registers `r`, `f` and `v`.

Operands have the assembler's order and units. Print a mnemonic to see what it takes.
"""

from cellar._native.ppu import *  # noqa: F403
