// Straight-line code: instructions, and the guest's registers as they pass through them.
#pragma once

#include "engine/jit/plan.h"

#include <llvm/IR/IRBuilder.h>

namespace cellar::jit {

using llvm::Value;

/// What is known of a guest register at a point in a block.
struct Slot {
    /// Null until it is needed, if it is still where the block found it.
    Value* value = nullptr;
    /// For the result of host arithmetic: which kind, whether anything yet vouches for its being finite, and the value
    /// with its zeroes made positive.
    Lanes raw = Lanes::none;
    bool unchecked = false;
    Value* clean = nullptr;
    bool in_variable = false;
    bool in_memory = true;
};

/// All that differs between the ways out of a block.
struct Path {
    std::array<Slot, most_registers> slots;
    std::optional<host::FloatMode> mode;
    /// Partial sums of raw values to check, as in a binary counter, so that they form a tree and not a chain.
    std::array<std::array<Value*, 3>, 2> sums{};
    llvm::SmallVector<std::pair<Value*, Value*>> assumed;
    /// The blocks run since the last join, and the values that its variables had there.
    llvm::SmallVector<int, 4> trip;
    std::array<Value*, most_registers> at_join{};
};

class Emitter {
protected:
    Emitter(const Region& region, const Plan& plan, llvm::Module& module);

    /// Calls a routine, with the frame before these arguments.
    Value* call(const llvm::Twine& name, std::initializer_list<Value*> arguments = {});
    /// Starts a path from what the plan says of a block.
    void start_at_join(int n);
    /// Checks each raw value at its last use, and stores each register at its last write, so as not to tie up the
    /// host's.
    void translate_body(int n);
    /// See BlockPlan::replays.
    void replay();
    /// Puts everything where a block expects it.
    void arrive(int n);
    void store_everything();

    const Region& region_;
    const Plan& plan_;
    llvm::Module& module_;
    llvm::LLVMContext& context_;
    llvm::IRBuilder<> ir_;
    llvm::Type* quad_;
    std::array<llvm::Type*, 2> floats_;

    llvm::Function* function_ = nullptr;
    Value* frame_ = nullptr;
    /// The running sums of checked singles and doubles.
    std::array<Value*, 2> totals_{};
    std::array<Value*, most_registers> variables_{};
    Path path_;

private:
    Value* home(unsigned number);
    Value* raw_value(unsigned number);
    Value* clean_value(unsigned number);
    void write_home(unsigned number);
    void check(unsigned number);
    void add_to_total(std::size_t lanes, Value* sum);
    void finish_checks();
    void use_mode(std::optional<host::FloatMode> mode);
    Value* operand(const Instruction& instruction, int number);
    Value* value_of(const Assumption& assumption);
    void verify(const Assumption& assumption, Value* actual);
    void verify_invariants(int n);
    void translate_instruction(const Instruction& instruction, u32 word, u32 pc, const Registers& invariant);
};

} // namespace cellar::jit
