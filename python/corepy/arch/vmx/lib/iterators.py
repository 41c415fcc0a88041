"""Vector code has the PowerPC's loops."""

from corepy.arch.ppc.lib.iterators import *  # noqa: F403
