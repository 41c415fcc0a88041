// An SPU as the engines see it, and the three engines.
#pragma once

#include "engine/gate.h"
#include "isa/host_float.h"
#include "isa/spu/state.h"

#include <bitset>
#include <memory>

namespace cellar::jit {
class Library;
}

namespace cellar::spu {

/// Why a core has left off.
enum class Pause : u8 {
    none,
    blocked, ///< a channel is not ready; the instruction will be tried again
    fault,   ///< a channel has refused the instruction
    illegal,
    halt,
    stop,
    polling, ///< it keeps asking for something that is not there
};

/// The machine around a core. To refuse or delay an access, it sets the core's pause.
class Channels {
public:
    virtual u32 read_channel(u32 channel) = 0;
    virtual void write_channel(u32 channel, u32 value) = 0;
    virtual u32 count_channel(u32 channel) = 0;
    /// Whether an enabled event is waiting to be read.
    virtual bool event_waits() = 0;

protected:
    ~Channels() = default;
};

struct Core {
    State state{};
    u8* memory = nullptr;
    Channels* channels = nullptr;
    /// Whether writes to latches must reach `channels`.
    bool latches_watched = false;
    /// Whether the program is known to have code, perhaps not yet loaded, that reads the FPSCR.
    bool reads_flags = false;

    host::FloatMode float_mode = host::FloatMode::truncate;
    Pause pause = Pause::none;
    u32 stop_code = 0;
    /// Set by an interpreted store that changes memory.
    bool changed_memory = false;
    u64 instructions = 0;
    u64 compiled_instructions = 0;
    /// The cycle of the latest issue; only the cycle model advances it.
    i64 clock = 0;

    /// Other threads pass this to reach `memory`.
    mutable engine::Gate gate;
};

/// A way to execute. The host must be in the core's float mode while it runs.
class Executor {
public:
    virtual ~Executor() = default;

    /// Runs at least one instruction unless the core pauses, and counts them. It aims for `budget`, never passes
    /// `limit`, and returns early after anything that could let an interrupt in.
    virtual void run(i64 budget, u64 limit) = 0;
    /// Something other than the core's own stores has written to local store. Any thread may call this; others
    /// than the core's must put a full fence between the write and the call.
    virtual void overwritten(u32 /*address*/, u32 /*size*/) {}
    /// The core has been given another program or state.
    virtual void reset() {}
};

std::unique_ptr<Executor> make_interpreter(Core& core);
std::unique_ptr<Executor> make_cycle_model(Core& core, bool fetch_costs);
std::unique_ptr<Executor> make_jit(Core& core, jit::Library& library);

/// Whether these bytes appear to hold an instruction that reads the FPSCR.
bool reads_flags(const u8* code, std::size_t size);

} // namespace cellar::spu
