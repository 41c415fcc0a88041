"""The PowerPC's instructions, as CorePy writes them."""

from functools import partial

from cellar._native.corepy_ppc import *  # noqa: F403

import cellar

TARGET = "PPU"
set_active_code = partial(cellar.set_active, TARGET)
get_active_code = partial(cellar.active, TARGET)
