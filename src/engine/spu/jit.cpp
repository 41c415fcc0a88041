// The default engine: an interpreter that profiles, and the JIT's runner.
#include "engine/jit/runner.h"
#include "engine/spu/guest.h"
#include "engine/spu/quick.h"
#include "engine/spu/step.h"

namespace cellar::spu {
namespace {

class Tiered final : public Executor, public Unobserved, jit::Client {
public:
    Tiered(Core& core, jit::Library& library)
        : core_(core),
          runner_(guest, library, *this, {reinterpret_cast<u8*>(&core.state), sizeof core.state}, core.memory) {}

    void run(i64 budget, u64 limit) override {
        // Compiled code may overrun its budget, so the last stretch before a limit is interpreted.
        const i64 safe = static_cast<i64>(std::min<u64>(limit, INT64_MAX)) - jit::longest_region;
        left_ = false;
        for (i64 done = 0; done < budget && !left_ && core_.pause == Pause::none;) {
            if (runner_.prepare() && done < safe) {
                const std::lock_guard closed(core_.gate);
                const auto [ran, pc] = runner_.run(std::min(budget, safe) - done, core_.float_mode);
                core_.state.pc = pc;
                core_.instructions += ran;
                core_.compiled_instructions += ran;
                done += ran;
            } else {
                const i64 ran = interpret(core_, *this, std::min(budget - done, runner_.redoing() ?: INT64_MAX));
                runner_.interpreted(ran);
                done += ran;
            }
        }
    }
    void overwritten(u32 address, u32 size) override { runner_.overwritten(address, size); }
    void reset() override {
        runner_.reset();
        directed_rounding_ = false;
    }

    template <Op op>
    void issuing(u32 pc, u32 word) {
        if constexpr (op == Op::shufb)
            runner_.see_operand(pc, value_of<op>('c', word));
        if constexpr (shortcut(op) != Shortcut::none)
            for (const char letter : {'a', 'b', 'c'})
                if (row(op).reads(letter) && doubtful_operand<op>(letter, value_of<op>(letter, word))) [[unlikely]]
                    runner_.needs_care(pc);
    }

    template <Op op>
    [[gnu::always_inline]] bool retired(u32 pc, u32 word, bool /*taken*/, u32 next_pc) {
        constexpr Kind kind = row(op).kind;
        if constexpr (shortcut(op) != Shortcut::none)
            if (doubtful_result<op>(value_of<op>('t', word))) [[unlikely]]
                runner_.needs_care(pc);
        if constexpr (op == Op::fscrrd)
            core_.reads_flags = true;
        if constexpr (op == Op::wrch)
            if (is_latch(immediate(Format::channel7, word, pc)) && !core_.latches_watched)
                return false;
        if constexpr (kind == Kind::jump_indirect || kind == Kind::branch_indirect)
            left_ = word & enable_bit;
        if constexpr (kind == Kind::system)
            left_ = core_.state.interrupts_enabled;
        if constexpr (kind >= Kind::jump)
            return runner_.branched(pc, next_pc) || left_;
        return false;
    }

    void changed(u32 address) { runner_.changed(address); }

private:
    template <Op op>
    Quad value_of(char letter, u32 word) const {
        return core_.state.registers[register_number(row(op).format, letter, word)];
    }

    u32 pc() const override { return core_.state.pc; }

    u32 variant(bool thorough) override {
        // Flags are sticky, so they must be kept from the moment that code which reads them is present.
        if (thorough && !core_.reads_flags) {
            const std::lock_guard closed(core_.gate);
            core_.reads_flags = reads_flags(core_.memory, store_size);
        }
        directed_rounding_ |= (preferred(core_.state.fpscr) & double_::rounding_bits) != 0;
        return core_.reads_flags * variant::tracks_flags | directed_rounding_ * variant::directed_rounding |
               core_.latches_watched * variant::latches_watched;
    }

    Core& core_;
    jit::Runner runner_;
    /// The interpreter has run something that the machine must hear of.
    bool left_ = false;
    bool directed_rounding_ = false;
};

} // namespace

std::unique_ptr<Executor> make_jit(Core& core, jit::Library& library) {
    return std::make_unique<Tiered>(core, library);
}

bool reads_flags(const u8* code, std::size_t size) {
    // The word for `fscrrd $0` is also the end of a string such as "errors", so look for code after it.
    const auto is_code = [&](std::size_t at) {
        return at + 4 > size || (load_big32(code + at) != 0 && decode(load_big32(code + at)) != Op::illegal);
    };
    constexpr u32 wanted = u32{row(Op::fscrrd).opcode} << opcode_shift;
    for (std::size_t at = 0; at + 4 <= size; at += 4)
        if ((load_as<u32>(code + at) & __builtin_bswap32(~127U)) == __builtin_bswap32(wanted) && is_code(at + 4))
            return true;
    return false;
}

} // namespace cellar::spu
