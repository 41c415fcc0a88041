// Event handlers. As with the epoll behind them on Linux, an event is reported for as long as its condition holds.
#pragma once

#include "system/libspe/calls.h"

namespace cellar::libspe {

class EventHandlers {
public:
    i64 create();
    i64 destroy(const Call& call);
    /// Registers or deregisters.
    i64 change(const Call& call, bool adding);
    i64 wait(const Call& call);

private:
    /// One event of one context.
    struct Interest {
        std::shared_ptr<Context> context;
        u32 event;
        u64 data;
    };
    struct Handler {
        /// Those that were reported longest ago come first.
        std::vector<Interest> interests;
        os::Waiters waiters;
    };
    Handler& handler(const Call& call);
    static i64 report(const Call& call, Handler& handler);
    static std::string describe(const Handler& handler);

    std::mutex mutex_;
    std::map<u64, Handler> handlers_;
    u64 last_handle_ = 0;
};

i64 read_stop_info(const Call& call);

} // namespace cellar::libspe
