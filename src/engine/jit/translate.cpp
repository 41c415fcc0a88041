#include "engine/jit/translate.h"

#include "engine/jit/frame.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace cellar::jit {
namespace {

using llvm::BasicBlock;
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

class Translator {
public:
    Translator(const Region& region, const Plan& plan, llvm::Module& module)
        : region_(region), plan_(plan), module_(module), context_(module.getContext()), ir_(context_),
          quad_(llvm::FixedVectorType::get(ir_.getInt32Ty(), 4)),
          floats_{llvm::FixedVectorType::get(ir_.getFloatTy(), 4), llvm::FixedVectorType::get(ir_.getDoubleTy(), 2)} {}

    llvm::Function* run() {
        declare();
        for (std::size_t n = 0; n < region_.blocks.size(); ++n)
            blocks_.push_back(plan_.blocks[n].continues ? nullptr : new_block());
        Value* pc = begin();
        auto* dispatch = ir_.CreateSwitch(pc, detour([&] { ir_.CreateUnreachable(); }));
        for (int n = 0; n < std::ssize(region_.blocks); ++n)
            if (region_.blocks[n].entry)
                dispatch->addCase(ir_.getInt32(region_.blocks[n].pc), detour([&] { enter(n); }));
        for (int n = 0; n < std::ssize(region_.blocks); ++n) {
            if (blocks_[n]) {
                ir_.SetInsertPoint(blocks_[n]);
                start_at_join(n);
                translate_block(n);
            }
        }
        return function_;
    }

private:
    BasicBlock* new_block() { return BasicBlock::Create(context_, "", function_); }

    /// Emits a block off to the side, and then carries on as before.
    BasicBlock* detour(llvm::function_ref<void()> body) {
        const llvm::IRBuilderBase::InsertPointGuard guard(ir_);
        const Path before = path_;
        BasicBlock* block = new_block();
        ir_.SetInsertPoint(block);
        body();
        path_ = before;
        return block;
    }

    Value* call(const llvm::Twine& name, std::initializer_list<Value*> arguments = {}) {
        llvm::Function* routine = module_.getFunction(name.str());
        llvm::SmallVector<Value*, 8> all{frame_};
        all.append(arguments);
        return ir_.CreateCall(routine, all);
    }

    void declare() {
        llvm::Type* pointer = ir_.getPtrTy();
        function_ = llvm::Function::Create(llvm::FunctionType::get(ir_.getVoidTy(), {pointer, pointer, pointer}, false),
                                           llvm::Function::ExternalLinkage, "region", module_);
        function_->addFnAttr(llvm::Attribute::NoUnwind);
        for (llvm::Argument& argument : function_->args())
            argument.addAttr(llvm::Attribute::NoAlias);
        ir_.SetInsertPoint(new_block());
    }

    /// Declares the variables and the common exit, and returns the address to start at.
    Value* begin() {
        frame_ = ir_.CreateAlloca(llvm::ArrayType::get(quad_, sizeof(Frame) / sizeof(Quad)));
        for (Value*& variable : variables_)
            variable = ir_.CreateAlloca(quad_);
        for (const std::size_t lanes : {0, 1}) {
            totals_[lanes] = ir_.CreateAlloca(floats_[lanes]);
            ir_.CreateStore(llvm::Constant::getNullValue(floats_[lanes]), totals_[lanes]);
        }
        budget_ = ir_.CreateAlloca(ir_.getInt64Ty());
        Value* pc = call("frame_begin", {function_->getArg(0), function_->getArg(1), function_->getArg(2)});
        ir_.CreateStore(call("frame_budget"), budget_);
        exit_ = detour([&] {
            exit_pc_ = ir_.CreatePHI(ir_.getInt32Ty(), 0);
            exit_from_ = ir_.CreatePHI(ir_.getInt32Ty(), 0);
            call("frame_end", {exit_pc_, exit_from_, budget(), ir_.CreateLoad(quad_, totals_[0]),
                               ir_.CreateLoad(quad_, totals_[1])});
            ir_.CreateRetVoid();
        });
        return pc;
    }

    Value* budget() { return ir_.CreateLoad(ir_.getInt64Ty(), budget_); }
    Value* home(unsigned number) { return ir_.CreateConstInBoundsGEP1_32(quad_, function_->getArg(0), number); }

    // Registers.

    Value* raw_value(unsigned number) {
        Slot& slot = path_.slots[number];
        if (!slot.value)
            slot.value = ir_.CreateLoad(quad_, slot.in_variable ? variables_[number] : home(number));
        return slot.value;
    }

    Value* clean_value(unsigned number) {
        Slot& slot = path_.slots[number];
        if (slot.raw != Lanes::single)
            return raw_value(number);
        if (!slot.clean) {
            Value* zero = llvm::Constant::getNullValue(floats_[0]);
            slot.clean = ir_.CreateBitCast(ir_.CreateFAdd(ir_.CreateBitCast(slot.value, floats_[0]), zero), quad_);
        }
        return slot.clean;
    }

    void write_home(unsigned number) {
        if (!std::exchange(path_.slots[number].in_memory, true))
            ir_.CreateStore(clean_value(number), home(number));
    }

    // An infinity or NaN survives addition, so one running total vouches for any number of raw values.

    void check(unsigned number) {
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

    void add_to_total(std::size_t lanes, Value* sum) {
        ir_.CreateStore(ir_.CreateFAdd(ir_.CreateLoad(floats_[lanes], totals_[lanes]), sum), totals_[lanes]);
    }

    void finish_checks() {
        for (const std::size_t lanes : {0, 1}) {
            Value* sum = nullptr;
            for (Value* partial : std::exchange(path_.sums[lanes], {}))
                if (partial)
                    sum = sum ? ir_.CreateFAdd(sum, partial) : partial;
            if (sum)
                add_to_total(lanes, sum);
        }
    }

    void use_mode(std::optional<host::FloatMode> mode) {
        if (mode && std::exchange(path_.mode, mode) != mode)
            call("frame_use_mode", {ir_.getInt32(static_cast<u32>(*mode))});
    }

    // Instructions.

    Value* operand(const Instruction& instruction, int number) {
        if (number == no_register)
            return llvm::PoisonValue::get(quad_);
        Slot& slot = path_.slots[number];
        if (slot.raw != Lanes::none && slot.raw == instruction.arithmetic) {
            slot.unchecked = false;
            return slot.value;
        }
        return instruction.ignores_zero_sign ? raw_value(number) : clean_value(number);
    }

    Value* value_of(const Assumption& assumption) {
        return llvm::ConstantDataVector::get(context_, llvm::ArrayRef(assumption.value));
    }

    void verify(const Assumption& assumption, Value* actual) {
        if (llvm::is_contained(path_.assumed, std::pair(actual, value_of(assumption))))
            return;
        path_.assumed.emplace_back(actual, value_of(assumption));
        call("frame_assume", {actual, value_of(assumption)});
    }

    void verify_invariants(int n) {
        const BlockPlan& planned = plan_.blocks[n];
        for (u32 index = 0; index < planned.instructions.size(); ++index) {
            const Instruction& instruction = planned.instructions[index];
            if (const Assumption* assumption = region_.assumption_at(region_.blocks[n].pc + index * instruction_size))
                if (const int number = instruction.reads.at(instruction.often_constant); planned.invariant[number])
                    verify(*assumption, clean_value(number));
        }
    }

    void translate_instruction(const Instruction& instruction, u32 word, u32 pc, const Registers& invariant) {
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

    void start_at_join(int n) {
        const BlockPlan& planned = plan_.blocks[n];
        path_ = {.mode = planned.mode};
        for (unsigned number = 0; number < most_registers; ++number) {
            path_.slots[number] = {.in_variable = planned.held[number], .in_memory = !planned.stale[number]};
            if (planned.replays && planned.stale[number])
                path_.at_join[number] = raw_value(number);
        }
    }

    /// Checks each raw value at its last use, and stores each register at its last write, so as not to tie up the
    /// host's.
    void translate_body(int n) {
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

    void translate_block(int n) {
        path_.trip.push_back(n);
        translate_body(n);
        ir_.CreateStore(ir_.CreateSub(budget(), ir_.getInt64(region_.blocks[n].stored.size())), budget_);
        translate_branch(n);
    }

    /// See BlockPlan::replays.
    void replay() {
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

    // Edges.

    llvm::MDNode* weights(llvm::ArrayRef<u64> counts) {
        // An edge that was seen at all may be more common than it seems: see Profile::Site::heat.
        u64 total = 1;
        for (const u64 count : counts)
            total += count;
        llvm::SmallVector<u32> scaled;
        for (const u64 count : counts)
            scaled.push_back(count ? static_cast<u32>(count * 4096 / total) + 32 : 1);
        return llvm::MDBuilder(context_).createBranchWeights(scaled);
    }

    void translate_branch(int n) {
        const Block& block = region_.blocks[n];
        const Instruction& last = plan_.blocks[n].instructions.back();
        const u32 next = region_.guest->after(block.last_pc());
        if (last.flow == Flow::next || last.flow == Flow::jump)
            return follow(n, block.edges.front().to);
        if (last.flow == Flow::jump_indirect)
            return follow_indirect(n);
        u64 passed = 0, taken = 0;
        for (const Edge& edge : block.edges)
            (edge.to == next ? passed : taken) += edge.count;
        Value* condition = call("frame_taken");
        BasicBlock* if_taken = detour([&] { last.flow == Flow::branch ? follow(n, last.target) : follow_indirect(n); });
        ir_.CreateCondBr(condition, if_taken, detour([&] { follow(n, next); }), weights({taken, passed}));
    }

    void follow_indirect(int n) {
        Value* target = call("frame_target");
        BasicBlock* elsewhere = detour([&] {
            if (plan_.blocks[n].replays)
                replay();
            leave(target, region_.blocks[n].last_pc());
        });
        std::vector<Edge> known = region_.blocks[n].edges;
        std::erase_if(known, [this](const Edge& edge) { return region_.find(edge.to) < 0; });
        Value* number = number_target(target, known);
        auto* choice = ir_.CreateSwitch(number ? number : target, elsewhere);
        llvm::SmallVector<u64> counts{0};
        for (const Edge& edge : known) {
            choice->addCase(ir_.getInt32(number ? counts.size() : edge.to), detour([&] { follow(n, edge.to); }));
            counts.push_back(edge.count);
        }
        if (!known.empty())
            choice->setMetadata(llvm::LLVMContext::MD_prof, weights(counts));
    }

    /// Addresses are too sparse for LLVM to make a jump table of them. Where there are many, this looks up the target's
    /// place among them, from 1, with 0 for any other.
    Value* number_target(Value* target, const std::vector<Edge>& known) {
        constexpr std::size_t fewest = 6, widest = 1 << 14;
        if (known.size() < fewest || known.back().to - known.front().to > widest)
            return nullptr;
        const u32 first = known.front().to;
        std::vector<u16> numbers((known.back().to - first) / instruction_size + 2);
        for (std::size_t n = 0; n < known.size(); ++n)
            numbers[(known[n].to - first) / instruction_size] = n + 1;
        llvm::Constant* contents = llvm::ConstantDataArray::get(context_, numbers);
        auto* table = llvm::cast<llvm::GlobalVariable>(
            module_.getOrInsertGlobal("targets" + std::to_string(module_.global_size()), contents->getType()));
        table->setInitializer(contents);
        table->setConstant(true);
        Value* index = ir_.CreateUDiv(ir_.CreateSub(target, ir_.getInt32(first)), ir_.getInt32(instruction_size));
        index = ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, index, ir_.getInt32(numbers.size() - 1));
        Value* place = ir_.CreateInBoundsGEP(ir_.getInt16Ty(), table, index);
        return ir_.CreateZExt(ir_.CreateLoad(ir_.getInt16Ty(), place), ir_.getInt32Ty());
    }

    void follow(int from, u32 pc) {
        const int to = region_.find(pc);
        if (to >= 0 && plan_.blocks[to].continues)
            return translate_block(to);
        const bool replays = plan_.blocks[from].replays, repeats = to == path_.trip.front();
        if (replays && !repeats)
            replay();
        if (to < 0) {
            const bool branched = plan_.blocks[from].instructions.back().flow != Flow::next;
            return leave(ir_.getInt32(pc), branched ? region_.blocks[from].last_pc() : no_branch);
        }
        if (!plan_.loops.back_edges.contains({from, to}))
            return enter(to);
        ir_.CreateCondBr(ir_.CreateICmpSGT(budget(), ir_.getInt64(0)), detour([&] { enter(to); }), detour([&] {
                             if (replays && repeats)
                                 replay();
                             leave(ir_.getInt32(pc), no_branch);
                         }),
                         weights({1, 0}));
    }

    /// Puts everything where a block expects it, and jumps there.
    void enter(int n) {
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
        ir_.CreateBr(blocks_[n]);
    }

    void leave(Value* pc, u32 from) {
        for (unsigned number = 0; number < most_registers; ++number) {
            check(number);
            write_home(number);
        }
        finish_checks();
        exit_pc_->addIncoming(pc, ir_.GetInsertBlock());
        exit_from_->addIncoming(ir_.getInt32(from), ir_.GetInsertBlock());
        ir_.CreateBr(exit_);
    }

    const Region& region_;
    const Plan& plan_;
    llvm::Module& module_;
    llvm::LLVMContext& context_;
    llvm::IRBuilder<> ir_;
    llvm::Type* quad_;
    std::array<llvm::Type*, 2> floats_;

    llvm::Function* function_ = nullptr;
    std::vector<BasicBlock*> blocks_;
    BasicBlock* exit_ = nullptr;
    llvm::PHINode* exit_pc_ = nullptr;
    llvm::PHINode* exit_from_ = nullptr;
    Value* frame_ = nullptr;
    Value* budget_ = nullptr;
    std::array<Value*, 2> totals_{};
    std::array<Value*, most_registers> variables_{};
    Path path_;
};

} // namespace

llvm::Function* translate(const Region& region, const Plan& plan, llvm::Module& routines) {
    return Translator(region, plan, routines).run();
}

} // namespace cellar::jit
