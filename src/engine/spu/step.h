// One interpreted SPU instruction: the `core` that the interpreter gives to meanings.
#pragma once

#include "engine/interpreter.h"
#include "engine/spu/core.h"
#include "isa/spu/execute.h"

namespace cellar::spu {

/// An observer sees what the interpreter does, and hides these defaults for what it wants to see.
struct Unobserved {
    /// The instruction is about to run.
    template <Op op>
    void issuing(u32 /*pc*/, u32 /*word*/) {}
    /// It has run. Returns true to end the interpreter's loop.
    template <Op op>
    bool retired(u32 /*pc*/, u32 /*word*/, bool /*taken*/, u32 /*next_pc*/) {
        return false;
    }
    void hinted(u32 /*branch*/, u32 /*target*/) {}
    /// A store has changed this quadword.
    void changed(u32 /*address*/) {}
};

template <class ObserverType>
class Step {
public:
    using Core = spu::Core;
    using Observer = ObserverType;
    using Op = spu::Op;
    static constexpr unsigned op_count = spu::op_count + 1;
    static constexpr const auto& ops_by_slot = decode_table;
    static u32& pc_of(Core& core) { return core.state.pc; }
    static u8* memory_of(Core& core) { return core.memory; }
    static u32 fetch(const u8* memory, u32 pc) { return load_big32(memory + pc); }
    static u32 slot(u32 word) { return word >> opcode_shift; }

    Step(Core& core, Observer& observer, u8* memory, u32 pc)
        : next_pc((pc + 4) & pc_mask), core_(core), observer_(observer), memory_(memory), pc_(pc) {}

    u32 next_pc;

    template <Op op>
    engine::Outcome execute(u32 word) {
        if constexpr (op == Op::illegal) {
            core_.pause = Pause::illegal;
            return engine::Outcome::not_run;
        } else {
            constexpr Row info = row(op);
            if constexpr (info.kind == Kind::system)
                core_.state.pc = pc_;
            observer_.template issuing<op>(pc_, word);
            const Quad result = evaluate<op>(*this, word);
            if (refused_)
                return engine::Outcome::not_run;
            if constexpr (info.writes())
                core_.state.registers[register_number(info.format, 't', word)] = result;
            const bool enough = observer_.template retired<op>(pc_, word, taken_, next_pc);
            return enough || done_ ? engine::Outcome::done : engine::Outcome::proceed;
        }
    }

    // What meanings use.

    State& state() const { return core_.state; }
    u32 pc() const { return pc_; }
    Quad operand(char /*letter*/, unsigned number) const { return core_.state.registers[number]; }
    static constexpr bool tracks_flags() { return true; }

    void use(host::FloatMode mode) {
        if (core_.float_mode != mode) [[unlikely]]
            host::set_mode(core_.float_mode = mode);
    }

    U8 load(u32 address) const { return load_as<U8>(memory_ + address); }
    void store(u32 address, U8 value) {
        const bool changes = any(load(address) ^ value);
        core_.changed_memory |= changes;
        store_as(memory_ + address, value);
        if (changes)
            observer_.changed(address);
    }

    void branch_if(bool taken, u32 target) {
        taken_ = taken;
        if (taken)
            next_pc = target;
    }
    void hint(u32 branch, u32 target) { observer_.hinted(branch, target); }
    void enable_interrupts(bool on) {
        core_.state.interrupts_enabled = on;
        done_ = true;
    }
    void halt_if(bool condition) {
        if (condition)
            pause(Pause::halt);
    }
    void stop(u32 code) {
        core_.stop_code = code;
        pause(Pause::stop);
    }
    void synchronize() {
        full_fence();
        done_ = true;
    }

    bool event_waits() { return core_.channels->event_waits(); }
    u32 read_channel(u32 channel) { return after_channel(core_.channels->read_channel(channel)); }
    u32 count_channel(u32 channel) { return after_channel(core_.channels->count_channel(channel)); }
    void write_channel(u32 channel, u32 value) {
        if (is_latch(channel) && !core_.latches_watched) {
            core_.state.latches[channel - first_latch] = value;
        } else {
            core_.channels->write_channel(channel, value);
            after_channel(0);
        }
    }

private:
    void pause(Pause why) {
        core_.pause = why;
        done_ = true;
    }
    u32 after_channel(u32 value) {
        refused_ = core_.pause == Pause::blocked || core_.pause == Pause::fault;
        done_ = true;
        return value;
    }

    Core& core_;
    Observer& observer_;
    u8* memory_;
    u32 pc_;
    bool taken_ = false;
    bool done_ = false;
    bool refused_ = false;
};

/// Interprets up to `budget` instructions, and counts them.
template <class Observer>
i64 interpret(Core& core, Observer& observer, i64 budget) {
    const i64 ran = engine::Interpreter<Step<Observer>>::run(core, observer, budget);
    core.instructions += ran;
    return ran;
}

} // namespace cellar::spu
