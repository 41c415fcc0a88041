#include "engine/jit/emitter.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

namespace cellar::jit {

Emitter::Emitter(const Region& region, const Plan& plan, llvm::Module& module)
    : region_(region), plan_(plan), module_(module), context_(module.getContext()), ir_(context_),
      quad_(llvm::FixedVectorType::get(ir_.getInt32Ty(), 4)),
      floats_{llvm::FixedVectorType::get(ir_.getFloatTy(), 4), llvm::FixedVectorType::get(ir_.getDoubleTy(), 2)} {}

Value* Emitter::call(const llvm::Twine& name, std::initializer_list<Value*> arguments) {
    llvm::Function* routine = module_.getFunction(name.str());
    llvm::SmallVector<Value*, 8> all{frame_};
    all.append(arguments);
    return ir_.CreateCall(routine, all);
}

Value* Emitter::home(unsigned number) { return ir_.CreateConstInBoundsGEP1_32(quad_, function_->getArg(0), number); }

Value* Emitter::raw_value(unsigned number) {
    Slot& slot = path_.slots[number];
    if (!slot.value)
        slot.value = ir_.CreateLoad(quad_, slot.in_variable ? variables_[number] : home(number));
    return slot.value;
}

Value* Emitter::clean_value(unsigned number) {
    Slot& slot = path_.slots[number];
    if (slot.raw != Lanes::single)
        return raw_value(number);
    if (!slot.clean) {
        Value* zero = llvm::Constant::getNullValue(floats_[0]);
        slot.clean = ir_.CreateBitCast(ir_.CreateFAdd(ir_.CreateBitCast(slot.value, floats_[0]), zero), quad_);
    }
    return slot.clean;
}

void Emitter::write_home(unsigned number) {
    if (!std::exchange(path_.slots[number].in_memory, true))
        ir_.CreateStore(clean_value(number), home(number));
}

// An infinity or NaN survives addition, so one running total vouches for any number of raw values.

void Emitter::check(unsigned number) {
    Slot& slot = path_.slots[number];
    if (!std::exchange(slot.unchecked, false))
        return;
    const std::size_t lanes = index_of(slot.raw);
    Value* sum = ir_.CreateBitCast(slot.value, floats_[lanes]);
    for (Value*& partial : path_.sums[lanes]) {
        if (!partial) {
            partial = sum;
            return;
        }
        sum = ir_.CreateFAdd(std::exchange(partial, nullptr), sum);
    }
    add_to_total(lanes, sum);
}

void Emitter::add_to_total(std::size_t lanes, Value* sum) {
    ir_.CreateStore(ir_.CreateFAdd(ir_.CreateLoad(floats_[lanes], totals_[lanes]), sum), totals_[lanes]);
}

void Emitter::finish_checks() {
    for (const std::size_t lanes : {0, 1}) {
        Value* sum = nullptr;
        for (Value* partial : std::exchange(path_.sums[lanes], {}))
            if (partial)
                sum = sum ? ir_.CreateFAdd(sum, partial) : partial;
        if (sum)
            add_to_total(lanes, sum);
    }
}

void Emitter::use_mode(std::optional<host::FloatMode> mode) {
    if (mode && std::exchange(path_.mode, mode) != mode)
        call("frame_use_mode", {ir_.getInt32(static_cast<u32>(*mode))});
}

Value* Emitter::operand(const Instruction& instruction, int number) {
    if (number == no_register)
        return llvm::PoisonValue::get(quad_);
    Slot& slot = path_.slots[number];
    if (slot.raw != Lanes::none && slot.raw == instruction.arithmetic) {
        slot.unchecked = false;
        return slot.value;
    }
    return instruction.ignores_zero_sign ? raw_value(number) : clean_value(number);
}

Value* Emitter::value_of(const Assumption& assumption) {
    return llvm::ConstantDataVector::get(context_, llvm::ArrayRef(assumption.value));
}

void Emitter::verify(const Assumption& assumption, Value* actual) {
    if (llvm::is_contained(path_.assumed, std::pair(actual, value_of(assumption))))
        return;
    path_.assumed.emplace_back(actual, value_of(assumption));
    call("frame_assume", {actual, value_of(assumption)});
}

void Emitter::verify_invariants(int n) {
    const BlockPlan& planned = plan_.blocks[n];
    for (u32 index = 0; index < planned.instructions.size(); ++index) {
        const Instruction& instruction = planned.instructions[index];
        if (const Assumption* assumption = region_.assumption_at(region_.blocks[n].pc + index * instruction_size))
            if (const int number = instruction.reads.at(instruction.often_constant); planned.invariant[number])
                verify(*assumption, clean_value(number));
    }
}

void Emitter::translate_instruction(const Instruction& instruction, u32 word, u32 pc, const Registers& invariant) {
    use_mode(instruction.mode);
    std::array<Value*, 4> operands{};
    for (std::size_t n = 0; n < operands.size(); ++n)
        operands[n] = operand(instruction, instruction.reads[n]);
    if (const Assumption* assumption = region_.assumption_at(pc)) {
        if (!invariant[instruction.reads.at(instruction.often_constant)])
            verify(*assumption, operands.at(instruction.often_constant));
        operands.at(instruction.often_constant) = value_of(*assumption);
    }
    Value* result = call(llvm::Twine(instruction.quick ? "quick_" : "exact_") + instruction.routine,
                         {operands[0], operands[1], operands[2], operands[3], ir_.getInt32(word), ir_.getInt32(pc),
                          ir_.getInt32(region_.variant)});
    if (instruction.writes == no_register)
        return;
    check(instruction.writes);
    path_.slots[instruction.writes] = {.value = result,
                                       .raw = instruction.arithmetic,
                                       .unchecked = instruction.arithmetic != Lanes::none,
                                       .in_memory = false};
}

void Emitter::start_at_join(int n) {
    const BlockPlan& planned = plan_.blocks[n];
    path_ = {.mode = planned.mode};
    for (unsigned number = 0; number < most_registers; ++number) {
        path_.slots[number] = {.in_variable = planned.held[number], .in_memory = !planned.stale[number]};
        if (planned.replays && planned.stale[number])
            path_.at_join[number] = raw_value(number);
    }
}

void Emitter::translate_body(int n) {
    const Block& block = region_.blocks[n];
    const BlockPlan& planned = plan_.blocks[n];
    for (std::size_t index = 0; index < planned.instructions.size(); ++index) {
        const Instruction& instruction = planned.instructions[index];
        translate_instruction(instruction, region_.guest->word_of(block.stored[index]),
                              block.pc + static_cast<u32>(index) * instruction_size, planned.invariant);
        for (const int number : instruction.reads)
            if (number != no_register && !planned.wanted_raw[index][number])
                check(number);
        if (planned.flush_after[index])
            write_home(instruction.writes);
    }
    for (unsigned number = 0; number < most_registers; ++number) {
        if (planned.flush[number])
            write_home(number);
        if (!planned.wanted_raw.back()[number])
            check(number);
    }
    finish_checks();
}

void Emitter::replay() {
    const Path first = path_;
    for (const int n : first.trip)
        for (const Instruction& instruction : plan_.blocks[n].instructions)
            if (instruction.stores)
                call("frame_undo_store");
    start_at_join(first.trip.front());
    path_.mode = first.mode;
    // The optimiser must not see that this repeats the loop's work.
    auto* disguise = llvm::InlineAsm::get(llvm::FunctionType::get(quad_, {quad_}, false), "", "=v,0", true);
    for (unsigned number = 0; number < most_registers; ++number)
        if (first.at_join[number])
            path_.slots[number] = {.value = ir_.CreateCall(disguise, first.at_join[number]), .in_memory = false};
    for (const int n : first.trip)
        translate_body(n);
}

void Emitter::arrive(int n) {
    const BlockPlan& planned = plan_.blocks[n];
    if (path_.trip.empty() || path_.trip.front() != n)
        verify_invariants(n);
    for (unsigned number = 0; number < most_registers; ++number) {
        const Slot& slot = path_.slots[number];
        const bool stays_raw = slot.raw != Lanes::none && planned.takes_raw[index_of(slot.raw)][number];
        if (!stays_raw)
            check(number);
        if (planned.live[number] && !planned.stale[number])
            write_home(number);
        if (planned.held[number] && !slot.in_variable)
            ir_.CreateStore(stays_raw ? slot.value : clean_value(number), variables_[number]);
    }
    finish_checks();
    use_mode(planned.mode);
}

void Emitter::store_everything() {
    for (unsigned number = 0; number < most_registers; ++number) {
        check(number);
        write_home(number);
    }
    finish_checks();
}

} // namespace cellar::jit
