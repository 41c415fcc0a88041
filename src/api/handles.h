// What the C interface's handles stand for, and how exceptions become statuses.
#pragma once

#include <cellar/cellar.h>
#include <cellar/console.h>
#include <cellar/machine.h>

#include <deque>
#include <mutex>

struct cellar_program {
    cellar::Program program;
};

struct cellar_spe {
    explicit cellar_spe(cellar::Spe& core) : core(core) {}

    cellar::Spe& core;
    /// The caller's, kept for when the console opens or closes.
    cellar::Hooks hooks;
    std::optional<cellar::Console> console;
};

struct cellar_machine {
    explicit cellar_machine(const cellar::Options& options) : machine(std::in_place, options) {}
    /// A console must go before its SPE, but a handle after it, since the hooks of a running SPE pass the handle on.
    ~cellar_machine();

    std::optional<cellar::Machine> machine;
    std::mutex mutex;
    std::deque<cellar_spe> spes;
    std::vector<std::shared_ptr<void>> outside_callers;
};

namespace cellar::api {

/// Describes the exception being handled.
cellar_status report(cellar_error* error) noexcept;

/// Runs the body of a C function, unless one of the pointers that it needs is null.
template <typename... Needed>
cellar_status guarded(cellar_error* error, auto body, const Needed*... needed) noexcept {
    try {
        if ((!needed || ...))
            throw Error("a pointer that this call needs is NULL; check that the call that made it succeeded");
        body();
        return CELLAR_OK;
    } catch (...) {
        return report(error);
    }
}

inline std::span<const std::uint8_t> byte_span(const void* data, std::size_t size) {
    return {static_cast<const std::uint8_t*>(data), size};
}

/// A copy for the caller to free().
void* copy_out(const void* data, std::size_t size);

inline cellar_stop to_c(const Stop& stop) {
    return {static_cast<cellar_stop_reason>(stop.reason), stop.code, stop.exit_status, stop.message.c_str()};
}

} // namespace cellar::api
