// Runs a PPU thread: in the interpreter, and by turns in compiled code if there is a JIT.
#include "engine/ppu/faults.h"
#include "engine/ppu/guest.h"
#include "engine/ppu/step.h"

namespace cellar::ppu {
namespace {

Outside& outside_of(Link& link) { return *static_cast<Running&>(link).core.outside; }

void require(bool reached, u64 address, bool writing) {
    if (!reached)
        FaultCatcher::fail(Pause::bad_access, address, writing);
}

void require_aligned(u64 address, u32 size, bool writing) {
    if (address % size)
        FaultCatcher::fail(Pause::misaligned, address, writing);
}

Link make_link() {
    return {
        .reach_device =
            [](Link& link, u64 address, u32 size, bool writing) {
                const std::span bytes(link.buffer.data(), size);
                require(writing ? outside_of(link).write_device(address, bytes)
                                : outside_of(link).read_device(address, bytes),
                        address, writing);
            },
        .reserve =
            [](Link& link, u64 address, u32 size) {
                u64 bytes = 0;
                require_aligned(address, size, false);
                require(outside_of(link).reserve(address, {reinterpret_cast<u8*>(&bytes), size}), address, false);
                return bytes;
            },
        .store_if_reserved =
            [](Link& link, u64 address, u32 size, u64 bytes) {
                require_aligned(address, size, true);
                const std::optional<bool> stored =
                    outside_of(link).store_if_reserved(address, {reinterpret_cast<const u8*>(&bytes), size});
                require(stored.has_value(), address, true);
                return *stored;
            },
        .time_base = [](Link& link) { return outside_of(link).time_base(); },
    };
}

class Engines final : public Executor, jit::Client {
public:
    Engines(Core& core, const Options& options, jit::Library& library) : core_(core), running_{make_link(), core} {
        if (options.engine == Engine::jit && !options.cycles)
            running_.runner =
                std::make_unique<jit::Runner>(guest, library, static_cast<jit::Client&>(*this),
                                              std::span(reinterpret_cast<u8*>(&core.state), sizeof core.state),
                                              core.space->memory, core.space->pages, static_cast<Link*>(&running_));
    }

    void run(i64 budget, u64 limit) override {
        const host::FloatScope scope(_MM_MASK_MASK);
        FaultCatcher catcher(core_);
        running_.pc = core_.pc = std::min(core_.pc, window_size - 4) & ~u64{3};
        if (sigsetjmp(catcher.landing, 0) == 0)
            run_guarded(budget, limit);
        else
            core_.pc = running_.pc;
        FloatUnit& floats = running_.floats;
        floats.change(floats, Unit::none, 0);
        core_.state.partial_fpscr = fpscr::raise(core_.state.partial_fpscr, std::exchange(floats.raised, 0));
    }

private:
    [[gnu::noinline]] void run_guarded(i64 budget, u64 limit) {
        budget = static_cast<i64>(std::min<u64>(budget, limit));
        // Compiled code may overrun its budget, so the last stretch before a limit is interpreted.
        const i64 safe = static_cast<i64>(std::min<u64>(limit, INT64_MAX)) - jit::longest_region;
        for (i64 done = 0; done < budget && core_.pause == Pause::none;) {
            const i64 ran =
                is_compiled() && done < safe ? run_compiled(std::min(budget, safe) - done) : interpret(budget - done);
            core_.instructions += ran;
            done += ran;
        }
    }

    bool is_compiled() {
        if (!running_.runner)
            return false;
        if (const u64 changes = core_.space->code_changes; std::exchange(code_changes_, changes) != changes)
            running_.runner->suspect_everything();
        return running_.runner->prepare();
    }

    i64 run_compiled(i64 budget) {
        auto unit = static_cast<host::FloatMode>(running_.floats.current);
        const auto [ran, pc] = running_.runner->run(budget, unit);
        running_.pc = core_.pc = pc;
        core_.compiled_instructions += ran;
        return ran;
    }

    i64 interpret(i64 budget) {
        const i64 ran = engine::Interpreter<Step>::run(core_, running_, budget);
        if (running_.runner)
            running_.runner->interpreted(ran);
        return ran;
    }

    u32 pc() const override { return core_.pc; }
    u32 variant(bool /*thorough*/) override {
        has_enabled_ |= (core_.state.partial_fpscr & fpscr::withholding) != 0;
        return core_.space->wide * variant::wide | has_enabled_ * variant::heeds_enables;
    }

    Core& core_;
    Running running_;
    u64 code_changes_ = 0;
    bool has_enabled_ = false;
};

} // namespace

std::unique_ptr<Executor> make_executor(Core& core, const Options& options, jit::Library& library) {
    return std::make_unique<Engines>(core, options, library);
}

} // namespace cellar::ppu
