#pragma once

#include "isa/vector.h"
#include "system/libspe/protocol.h"

#include <deque>
#include <functional>
#include <string>

namespace cellar::libspe {

/// Work for the PPE program's own C library.
struct Errand {
    static constexpr std::size_t longest_text = sizeof(libspe_errand::text);
    struct Answer {
        i64 result;
        int error;
        /// As much as `libspe_task_get` has read.
        std::string text;
    };

    libspe_task task;
    std::array<u64, std::size(libspe_errand{}.arguments)> arguments{};
    std::string text;
    /// May be empty.
    std::function<void(const Answer&)> then;
};

using Errands = std::deque<Errand>;

} // namespace cellar::libspe
