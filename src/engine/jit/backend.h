// From a region to host code.
#pragma once

#include "engine/jit/region.h"

#include <string>

namespace cellar::jit {

/// Host code that runs at any page-aligned address, and refers to nothing outside itself.
struct Image {
    std::vector<u8> bytes;
    /// The offset of the RegionFunction.
    u32 start = 0;
};

/// Never HostLevel::best.
HostLevel resolve(HostLevel level);
/// The processor that code is tuned for.
std::string host_processor();

/// Gives the region more entries. Returns nothing if the code cannot stand alone. `verify` is
/// for tests: malformed IR is printed, and aborts.
std::optional<Image> compile(Region& region, HostLevel level, bool verify);

} // namespace cellar::jit
