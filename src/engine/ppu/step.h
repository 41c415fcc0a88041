// One interpreted PPU instruction: the `core` that the interpreter gives to meanings.
#pragma once

#include "engine/interpreter.h"
#include "engine/jit/runner.h"
#include "engine/ppu/link.h"

namespace cellar::ppu {

/// What a core's engine keeps while it runs.
struct Running : Link {
    Core& core;
    /// Null without the JIT.
    std::unique_ptr<jit::Runner> runner;
};

class Step : public Linked {
public:
    using Core = ppu::Core;
    using Observer = Running;
    using Op = ppu::Op;
    static constexpr unsigned op_count = ppu::op_count + 1;
    static constexpr auto ops_by_slot = [] {
        std::array<Op, op_count> ops{};
        for (unsigned n = 0; n < op_count; ++n)
            ops[n] = static_cast<Op>(n);
        return ops;
    }();
    static u64& pc_of(Core& core) { return core.pc; }
    static u8* memory_of(Core& core) { return core.space->memory; }
    static u32 fetch(const u8* memory, u32 pc) { return load_big32(memory + pc); }
    static u32 slot(u32 word) { return static_cast<u32>(decode(word)); }

    Step(Core& core, Running& running, u8* memory, u32 pc)
        : Linked{core.state, running, memory, pc, core.space->wide}, next_pc(pc + 4), core_(core), running_(running) {}

    u32 next_pc;

    template <Op op>
    engine::Outcome execute(u32 word) {
        if constexpr (op == Op::illegal) {
            refuse(Pause::illegal);
        } else {
            if constexpr (op == Op::mfspr || op == Op::mftb)
                if (!special::is_readable(field('S', word)))
                    refuse(Pause::privileged);
            if constexpr (may_be_withheld(op))
                if (registers.partial_fpscr & fpscr::withholding) [[unlikely]]
                    return execute_with_enables<op>(*this, word), outcome_;
            if (outcome_ == engine::Outcome::proceed)
                ppu::execute<op>(*this, word);
            if constexpr (row(op).traits & (branches | outside | enables)) {
                link.pc = next_pc;
                if (outcome_ != engine::Outcome::not_run && running_.runner &&
                    running_.runner->branched(address, next_pc))
                    outcome_ = engine::Outcome::done;
            }
        }
        return outcome_;
    }

    template <class T>
    T read(u64 from) {
        link.pc = address;
        if (from >= device_base) [[unlikely]]
            outcome_ = engine::Outcome::done;
        return read_memory<T, true>(link, memory, from);
    }
    template <class T>
    void write(u64 to, T value) {
        link.pc = address;
        if (to >= device_base) [[unlikely]]
            outcome_ = engine::Outcome::done;
        // A read first would report a bad write as a bad read.
        else if (!core_.changed_memory && (core_.space->pages[to / page_size] & 1))
            core_.changed_memory = std::memcmp(memory + to, reinterpret_cast<const u8*>(&value), sizeof value) != 0;
        write_memory<T, true>(link, memory, to, value);
    }

    void use(Unit unit) const {
        if (link.floats.current != unit) [[unlikely]]
            change_unit(unit);
    }
    void branch_if(bool taken, u64 target) {
        if (taken)
            next_pc = within_window(target);
    }
    void call_system() {
        core_.pause = Pause::system_call;
        outcome_ = engine::Outcome::done;
    }
    void code_changed() {
        ++core_.space->code_changes;
        outcome_ = engine::Outcome::done;
    }
    void trap() { refuse(Pause::trap); }
    void refuse_privileged() { refuse(Pause::privileged); }

private:
    template <Op op>
    [[gnu::noinline, gnu::cold]] static void execute_with_enables(Step copy, u32 word) {
        execute_or_withhold<op>(copy, word);
    }

    void refuse(Pause why) {
        core_.pause = why;
        outcome_ = engine::Outcome::not_run;
    }

    Core& core_;
    Running& running_;
    engine::Outcome outcome_ = engine::Outcome::proceed;
};

} // namespace cellar::ppu
