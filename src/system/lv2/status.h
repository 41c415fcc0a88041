// How a call ends. lv2's errors mostly have POSIX's names, so servers use the host's numbers, as memory and files do.
#pragma once

#include "isa/vector.h"
#include "system/failure.h"

namespace cellar::lv2 {

using system::Failure;

/// A server returns one, or throws it where that is shorter and the case is rare.
using Status = Failure;
inline constexpr Status ok{0};

/// The errors that only lv2 has.
enum : u16 { ESTAT = 1000, EALIGN, EABORT };

/// What the guest sees: 0, or a number from 0x80010001.
u32 code_of(Status status);

inline void require(bool condition, int error = EINVAL) {
    if (!condition)
        throw Failure{error};
}

} // namespace cellar::lv2
