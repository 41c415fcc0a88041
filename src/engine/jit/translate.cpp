// A region's control flow: its entries, branches and exits.
#include "engine/jit/translate.h"

#include "engine/jit/emitter.h"
#include "engine/jit/frame.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace cellar::jit {
namespace {

using llvm::BasicBlock;

class Translator : Emitter {
public:
    Translator(const Region& region, const Plan& plan, llvm::Module& module) : Emitter(region, plan, module) {}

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

    void translate_block(int n) {
        path_.trip.push_back(n);
        translate_body(n);
        ir_.CreateStore(ir_.CreateSub(budget(), ir_.getInt64(region_.blocks[n].stored.size())), budget_);
        translate_branch(n);
    }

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
        if (last.flow == Flow::next || last.flow == Flow::jump || (last.flow == Flow::branch && last.target == next))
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
        // Each edge is followed once, and a conditional branch's edge to the next instruction is for when it is not
        // taken.
        const bool conditional = plan_.blocks[n].instructions.back().flow == Flow::branch_indirect;
        const u32 next = region_.guest->after(region_.blocks[n].last_pc());
        std::erase_if(known,
                      [&](const Edge& edge) { return region_.find(edge.to) < 0 || (conditional && edge.to == next); });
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

    void enter(int n) {
        arrive(n);
        ir_.CreateBr(blocks_[n]);
    }

    void leave(Value* pc, u32 from) {
        store_everything();
        exit_pc_->addIncoming(pc, ir_.GetInsertBlock());
        exit_from_->addIncoming(ir_.getInt32(from), ir_.GetInsertBlock());
        ir_.CreateBr(exit_);
    }

    std::vector<BasicBlock*> blocks_;
    BasicBlock* exit_ = nullptr;
    llvm::PHINode* exit_pc_ = nullptr;
    llvm::PHINode* exit_from_ = nullptr;
    Value* budget_ = nullptr;
};

} // namespace

llvm::Function* translate(const Region& region, const Plan& plan, llvm::Module& routines) {
    return Translator(region, plan, routines).run();
}

} // namespace cellar::jit
