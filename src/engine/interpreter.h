// The interpreter's loop, for any instruction set.
#pragma once

#include "isa/vector.h"

#include <array>
#include <utility>

namespace cellar::engine {

/// What an instruction leaves to do.
enum class Outcome : u8 {
    proceed,
    done,    ///< it ran, and the loop should end
    not_run, ///< it cannot run now
};

/// Runs one handler for each instruction, each ending in a jump to the next, so that the host predicts every such jump
/// separately. It decodes straight from memory: there is nothing to invalidate when code changes.
///
/// `Step` describes the instruction set. It is built from (core, observer, memory, pc), and `execute<op>(word)` runs
/// one instruction and sets `next_pc`.
template <class Step>
class Interpreter {
public:
    using Core = typename Step::Core;
    using Observer = typename Step::Observer;

    /// Runs up to `budget` instructions, at least one, and returns how many ran.
    static i64 run(Core& core, Observer& observer, i64 budget) {
        const u32 pc = Step::pc_of(core);
        u8* memory = Step::memory_of(core);
        const u32 word = Step::fetch(memory, pc);
        return budget - handlers[Step::slot(word)](core, observer, memory, pc, word, budget);
    }

private:
    using Handler = i64 (*)(Core&, Observer&, u8*, u32, u32, i64);

    template <auto op>
    [[gnu::flatten]] static i64 handle(Core& core, Observer& observer, u8* memory, u32 pc, u32 word, i64 budget) {
        Outcome outcome{};
        {
            Step step(core, observer, memory, pc);
            outcome = step.template execute<op>(word);
            if (outcome == Outcome::not_run) [[unlikely]] {
                Step::pc_of(core) = pc;
                return budget;
            }
            pc = step.next_pc;
        }
        if (--budget == 0 || outcome == Outcome::done) [[unlikely]] {
            Step::pc_of(core) = pc;
            return budget;
        }
        word = Step::fetch(memory, pc);
        [[clang::musttail]] return handlers[Step::slot(word)](core, observer, memory, pc, word, budget);
    }

    static constexpr auto handlers = [] {
        constexpr auto by_op = []<std::size_t... n>(std::index_sequence<n...>) {
            return std::array<Handler, sizeof...(n)>{&handle<static_cast<typename Step::Op>(n)>...};
        }(std::make_index_sequence<Step::op_count>());
        std::array<Handler, Step::ops_by_slot.size()> by_slot{};
        for (std::size_t slot = 0; slot < by_slot.size(); ++slot)
            by_slot[slot] = by_op[static_cast<std::size_t>(Step::ops_by_slot[slot])];
        return by_slot;
    }();
};

} // namespace cellar::engine
