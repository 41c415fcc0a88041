// Programs that are built and run while your own runs. docs/synth.md is the guide.
#pragma once

#include <cellar/synth/loops.h>
#include <cellar/synth/ppu.h>
#include <cellar/synth/processor.h>
#include <cellar/synth/spu.h>
