// Moving data through descriptors that may not be ready. The guest's descriptors are the host's, and keep their
// blocking mode, since other processes share it; so Cellar asks first, and parks the thread instead of making a call
// that waits.
#pragma once

#include "system/linux/calls.h"

#include <sys/uio.h>

namespace cellar::os {

/// The guest's buffers for one call.
class Pieces {
public:
    enum class Use : bool { source, destination };
    Pieces(const Thread& thread, Use use, u64 address, u64 size);
    /// From an array of iovec.
    static Pieces gather(const Thread& thread, Use use, u64 address, u64 count);

    u64 size() const { return size_; }
    /// For the host: at most `most` bytes, from `start` on.
    std::vector<iovec> part(u64 start = 0, u64 most = UINT64_MAX);
    /// Passes on the result of the host's call that has filled them.
    i64 commit(i64 result);

private:
    Pieces() = default;
    void add(const Thread& thread, Use use, u64 address, u64 size);

    std::vector<AddressSpace::Buffer> buffers_;
    u64 size_ = 0;
};

/// Calls `act` once the descriptor has one of poll's events, or at once if it would not wait anyway.
i64 when_ready(Thread& thread, int file, short events, const std::function<i64()>& act, bool may_wait = true);

/// Writes all the pieces through `write`, a part at a time where the descriptor may fill up.
i64 write_all(Thread& thread, int file, Pieces pieces, const std::function<i64(std::vector<iovec>)>& write,
              bool may_wait = true);

/// The flags of open and fcntl, four of which have other values on PowerPC.
int host_open_flags(int flags);
int guest_open_flags(int flags);

} // namespace cellar::os
