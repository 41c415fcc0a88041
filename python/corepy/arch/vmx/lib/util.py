"""Vector code has the PowerPC's helpers."""

from corepy.arch.ppc.lib.util import *  # noqa: F403
