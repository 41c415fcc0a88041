// A PowerPC thread that runs streams.
#include "synth/core.h"
#include "machine/ppu/unit.h"
#include "synth/memory.h"
#include "synth/ppu/backend.h"

namespace cellar::synth::ppu {
namespace {

using cellar::ppu::Pause;
using machine::Turn;

/// Idle cores keep these, and there may be a thousand.
constexpr u32 stack_size = 1 << 18, least_room = 1 << 14;
static_assert(frame_size <= stack_size / 2);

class Thread final : public synth::Core, cellar::ppu::Unit {
public:
    Thread(machine::Chip& chip, Memory& memory)
        : Unit(chip, memory.window.space), memory_(memory), limited_(chip.options.limit != UINT64_MAX),
          stack_(memory.take(stack_size)) {}

    Task& task() override { return *this; }
    bool scheduled() const override { return started(); }

    void take_job(const Job& job) override {
        const Image& image = *job.image;
        place(image.words);
        const Backend& backend = image.backend;
        cellar::ppu::State& state = core.state = {.lr = code_ + image.exit, .non_java = true};
        state.gpr[backend.spill_base.number] = stack_ + stack_size - frame_size;
        state.gpr[backend.rank.number] = job.rank;
        state.gpr[backend.others.number] = job.ranks - 1;
        for (u32 n = 0; n < job.arguments.size(); ++n) {
            const Quadword bits = bits_of(job.arguments[n], Type::f64);
            if (std::holds_alternative<double>(job.arguments[n]))
                state.fpr[f.first_parameter + n] = u64{bits[0]} << 32 | bits[1];
            else if (std::holds_alternative<Quadword>(job.arguments[n]))
                state.vr[v.first_parameter + n] = Quad{bits[3], bits[2], bits[1], bits[0]};
            else
                state.gpr[r.first_parameter + n] = static_cast<i32>(bits[0]);
        }
        core.pc = code_;
        core.pause = Pause::none;
        drop_reservation();
        // The unit plans by this count, so it goes back only where a limit needs it to.
        first_instruction_ = core.instructions = limited_ ? 0 : core.instructions;
    }

    Turn advance(bool others_ready) override { return Unit::take_turn(others_ready); }

    Quadword get(const Register& reg) const override {
        if (reg.bank == &v) {
            const Quad value = core.state.vr[reg.number];
            return {value[3], value[2], value[1], value[0]};
        }
        const u64 bits = reg.bank == &f ? core.state.fpr[reg.number] : std::rotl(core.state.gpr[reg.number], 32);
        return {static_cast<u32>(bits >> 32), static_cast<u32>(bits)};
    }

    u64 instruction_count() const override { return core.instructions - first_instruction_; }

private:
    /// Code that is already there keeps what has been compiled for it.
    void place(std::span<const u32> words) {
        if (words.size_bytes() > room_) {
            const u32 room = std::bit_ceil(std::max<u32>(words.size_bytes(), least_room)), code = memory_.take(room);
            if (room_)
                memory_.give_back(code_, room_);
            code_ = code, room_ = room;
        }
        u8* at = core.space->memory + code_;
        bool changed = false;
        for (const u32 word : words) {
            changed |= load_big32(at) != word;
            store_big32(std::exchange(at, at + instruction_size), word);
        }
        core.space->code_changes += changed;
    }

    Turn take_turn(bool others_ready) override { return supervisor->take_turn(others_ready); }

    std::optional<Turn> attend() override {
        if (core.pause == Pause::system_call) {
            if (core.state.gpr[0] == exit_call)
                return Turn{Turn::End::finished};
            core.pc -= instruction_size;
            machine::fault(SIGSYS, "{}\n  a stream has no operating system to call. Save it, and run the file.",
                           where());
        }
        if (core.pause != Pause::none && core.pause != Pause::yield) {
            const cellar::ppu::Fault fault = explain_pause();
            machine::fault(fault.signal, "{}\n  {}.", where(), fault.explanation);
        }
        core.pause = Pause::none;
        return std::nullopt;
    }

    std::string where() const override {
        const u64 offset = core.pc - code_;
        if (offset >= room_)
            return fmt::format("PPU at {:#x}, outside the stream", core.pc);
        return fmt::format("PPU at {:#x} in the stream: {}", offset,
                           backend_of(target()).disassemble(load_big32(core.space->memory + core.pc), offset));
    }

    std::string describe_wait() const override {
        return where() + "\n  spins in a loop in which nothing changes. Something must write the memory that it polls.";
    }

    Memory& memory_;
    const bool limited_;
    const u32 stack_;
    u32 code_ = 0;
    u32 room_ = 0;
    u64 first_instruction_ = 0;
};

} // namespace

std::unique_ptr<Core> PpuBackend::make_core(machine::Chip& chip, Memory& memory, unsigned /*number*/) const {
    return std::make_unique<Thread>(chip, memory);
}

} // namespace cellar::synth::ppu
