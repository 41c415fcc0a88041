"""The SPU's instructions, its registers `r`, and helpers for channels and DMA.

Operands have the assembler's order and units. Print a mnemonic to see what it takes.
"""

from cellar._native import dma as dma
from cellar._native import transfer as transfer
from cellar._native import wait_for_tags as wait_for_tags
from cellar._native import write_channel as write_channel
from cellar._native.spu import *  # noqa: F403
