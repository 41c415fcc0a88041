#pragma once

#include <chrono>
#include <cstdint>

namespace cellar::offload::detail {

/// In nanoseconds.
inline std::int64_t now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace cellar::offload::detail
