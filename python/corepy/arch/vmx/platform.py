"""Vector code runs on the PowerPC's platform."""

from corepy.arch.ppc.platform import *  # noqa: F403
