// The servers of the calls in protocol.h, under the names of the files that hold them.
#pragma once

#include "system/libspe/registry.h"

namespace cellar::libspe {

/// A call in progress. Arguments are numbered from 0.
struct Call {
    Registry& registry;
    Thread& thread;

    u64 pointer(unsigned n) const { return thread.argument(n); }
    /// One that may not be null.
    u64 required(unsigned n) const { return pointer(n) ? pointer(n) : throw Failure{EINVAL}; }
    u32 word(unsigned n) const { return static_cast<u32>(thread.argument(n)); }
    i32 integer(unsigned n) const { return static_cast<i32>(thread.argument(n)); }
    /// The one in argument 0.
    std::shared_ptr<Context> context() const { return registry.context(pointer(0)); }

    /// Parks the thread. `what` ends a sentence that starts "waits for SPE 3".
    i64 wait_for(const Context& context, const char* what, os::Wait wait = {}) const;
};

// images.cpp
i64 check_image(const Call& call);
i64 load_program(const Call& call);

// running.cpp
i64 begin_run(const Call& call);
i64 run(const Call& call);
i64 end_run(const Call& call);
i64 assist(const Call& call);

// mailboxes.cpp
i64 move_words(const Call& call, Context::Box box, u32 behaviour);
i64 mailbox_status(const Call& call, Context::Box box);
i64 write_signal(const Call& call);

// transfers.cpp
i64 proxy_dma(const Call& call);
i64 read_tag_status(const Call& call);
i64 synchronise_sources(const Call& call);
i64 find_area(const Call& call);

} // namespace cellar::libspe
