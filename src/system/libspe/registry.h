// A process's contexts and gangs, by the addresses that the guest knows them by.
#pragma once

#include "system/libspe/context.h"

#include <shared_mutex>
#include <unordered_map>

namespace cellar::libspe {

/// A chip has eight SPEs, so a blade's sixteen are two nodes.
inline constexpr unsigned spes_a_node = 8;

/// Any thread may call anything here. Errors are Failures: ESRCH for a handle that names nothing.
class Registry {
public:
    explicit Registry(os::Process& process) : process_(process) {}

    /// With `neighbour`, even a null one, the context asks for a place in its gang.
    void create(u64 handle, u32 flags, u64 gang, std::optional<u64> neighbour);
    /// As on Linux, a context that a thread is running lasts until that run ends.
    void destroy(u64 handle);
    /// Frees a context that has been destroyed, unless it is in use.
    void release(const std::shared_ptr<Context>& context);
    void create_gang(u64 handle);
    void destroy_gang(u64 handle);

    std::shared_ptr<Context> context(u64 handle, int error = ESRCH) const;
    std::shared_ptr<Context> context_at(u64 window) const;
    /// Of all the SPEs that there have been, when none runs.
    u64 instructions() const;

private:
    std::shared_ptr<Context> check_affinity(u32 flags, const std::shared_ptr<Gang>& gang, u64 neighbour) const;
    unsigned free_number() const;
    void sweep();

    os::Process& process_;
    mutable std::shared_mutex mutex_;
    std::unordered_map<u64, std::shared_ptr<Context>> by_handle_;
    std::unordered_map<u64, std::shared_ptr<Context>> by_window_;
    std::unordered_map<u64, std::shared_ptr<Gang>> gangs_;
    /// Those that the scheduler may still hold.
    std::vector<std::shared_ptr<Context>> retired_;
    u64 past_instructions_ = 0;
};

} // namespace cellar::libspe
