// The SPU's `float`, for the front end. isa/spu/single.h tells how it differs from IEEE's.
#pragma once

#include "compiler/front/singles.h"

#include <array>
#include <utility>

namespace cellar::compiler::spu {

const Singles& floats();

/// Those that differ from Clang's. Literals are truncated, so these are rounded up.
inline constexpr std::array<std::pair<const char*, const char*>, 7> float_macros{{
    {"__FLT_MAX__", "6.80564694e+38F"},
    {"__FLT_NORM_MAX__", "6.80564694e+38F"},
    {"__FLT_MIN__", "1.17549436e-38F"},
    {"__FLT_DENORM_MIN__", "1.40129847e-45F"},
    {"__FLT_MAX_EXP__", "129"},
    {"__FLT_HAS_INFINITY__", "0"},
    {"__FLT_HAS_QUIET_NAN__", "0"},
}};

} // namespace cellar::compiler::spu
