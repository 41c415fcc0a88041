// An SPE context: an SPE of its own, and what libspe2 keeps about it.
//
// Linux shares a few SPEs among any number of contexts. Here the scheduler shares the host's cores in the same way.
#pragma once

#include "machine/spu/controlled.h"
#include "system/libspe/assistant.h"
#include "system/libspe/line.h"
#include "system/linux/process.h"

#include <libspe2-types.h>

#include <deque>

namespace cellar::libspe {

using os::Failure;
using os::Thread;

/// spe_stop_info_t.
struct StopInfo {
    u32 reason = 0;
    u32 result = 0;
    u32 status = 0;

    void write(const Thread& thread, u64 address) const;
};

struct Gang {
    /// Linux places a gang's contexts when the first one runs.
    std::atomic<bool> has_run = false;
};

class Context final : public spu::Controlled {
public:
    Context(os::Process& process, unsigned number, u32 given_flags, std::shared_ptr<Gang> given_gang);

    const u32 flags;
    const std::shared_ptr<Gang> gang;

    // Registry keeps these.

    /// The guest's spe_context_ptr_t, and the address of its window, which starts with local store.
    u64 handle = 0;
    u32 window = 0;
    std::atomic<bool> destroyed = false;
    bool has_affinity = false;
    std::vector<std::weak_ptr<Context>> neighbours;

    /// Those who wait for it to stop or be free, and for any other change.
    os::Waiters stops;
    os::Waiters changes;
    /// The tags of proxy commands whose completion has not been reported.
    std::atomic<u32> unreported_tags = 0;
    /// What each mailbox's status call last said, unless a word has been moved since.
    alignas(64) std::array<std::atomic<i32>, 3> last_status{-1, -1, -1};
    std::array<Line, 3> lines;

    /// The thread may poll registers from now on, and is woken when they change. Returns true if there is a crowd:
    /// so many threads have polled lately that this one has taken another's place.
    bool add_watcher(Thread& thread);
    void being_polled() override;

    /// Guards the rest.
    std::mutex mutex;
    u32 entry = 0;
    bool has_run = false;
    /// The thread that is in spe_context_run, with that call's flags.
    std::shared_ptr<Thread> runner;
    u32 run_flags = 0;
    /// Whether the runner has started it and has yet to learn why it stopped.
    bool launched = false;
    std::deque<StopInfo> unread_stops;
    /// How many event handlers listen for stops.
    unsigned stop_listeners = 0;
    std::unique_ptr<Assistant> assistant;

    bool in_use() const { return runner && !runner->ended(); }

private:
    void has_stopped() override { stops.wake(); }
    void has_changed() override;
    const char* how_to_send() const override { return "Something must send one, as with spe_in_mbox_write"; }

    // Each has a cache line, so that polling does not slow the SPE's answer.
    alignas(64) std::atomic<const Thread*> latest_watcher_ = nullptr;
    alignas(64) std::atomic<bool> polled_ = false;
    alignas(64) spu::SpinLock watchers_lock_;
    std::vector<std::shared_ptr<Thread>> watchers_;
};

} // namespace cellar::libspe
