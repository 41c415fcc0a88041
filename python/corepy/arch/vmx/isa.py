"""The vector instructions, as CorePy writes them. They share the PowerPC's active stream."""

from functools import partial

from cellar._native.corepy_vmx import *  # noqa: F403

import cellar

TARGET = "PPU"
set_active_code = partial(cellar.set_active, TARGET)
get_active_code = partial(cellar.active, TARGET)
