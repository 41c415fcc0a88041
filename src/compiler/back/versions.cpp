// The vectoriser seldom knows that a pointer is aligned, though on these chips it nearly always is, and an access that
// may straddle two lines costs several times as much. So a loop with such accesses gets a second, aligned version.
#include "compiler/back/passes.h"
#include "compiler/back/residues.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace cellar::compiler {
namespace {

constexpr int largest_loop = 200;

/// An access of whole lines that keeps its place within a line from round to round, with its first address.
using Stream = std::pair<Instruction*, const SCEV*>;

SmallVector<Stream> find_streams(const Loop& loop, ScalarEvolution& evolution, const Residues& residues) {
    SmallVector<Stream> streams;
    for (Instruction& access : *loop.getHeader()) {
        Value* pointer = getLoadStorePointerOperand(&access);
        if (!pointer || getLoadStoreAlignment(&access) >= Core::line_size || !getLoadStoreType(&access)->isVectorTy() ||
            getLoadStoreType(&access)->getPrimitiveSizeInBits() % (8 * Core::line_size) ||
            residues.of(pointer).isConstant())
            continue;
        const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer));
        if (!walk || walk->getLoop() != &loop || !walk->isAffine() ||
            evolution.getMinTrailingZeros(walk->getStepRecurrence(evolution)) < Residues::bits)
            continue;
        // Of p[i] and p[i + 1], only one can be aligned.
        const auto rivals = [&](const Stream& other) {
            const auto* gap = dyn_cast<SCEVConstant>(evolution.getMinusSCEV(walk->getStart(), other.second));
            return gap && gap->getAPInt().countr_zero() < Residues::bits;
        };
        if (none_of(streams, rivals))
            streams.emplace_back(&access, walk->getStart());
    }
    return streams;
}

void add_version(Loop& loop, ArrayRef<Stream> streams, SCEVExpander& expander, DominatorTree& dominators,
                 LoopInfo& loops) {
    BasicBlock *check = loop.getLoopPreheader(), *body = loop.getHeader();
    IRBuilder<> builder(check->getTerminator());
    Value* low_bits = builder.getInt32(0);
    for (const auto& [access, start] : streams)
        low_bits = builder.CreateOr(
            builder.CreatePtrToInt(expander.expandCodeFor(start, start->getType(), check->getTerminator()),
                                   builder.getInt32Ty()),
            low_bits);
    Value* aligned = builder.CreateIsNull(builder.CreateAnd(low_bits, Core::line_size - 1));

    BasicBlock* entry = SplitBlock(check, check->getTerminator(), &dominators, &loops);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock*> blocks;
    cloneLoopWithPreheader(entry, check, &loop, copies, "", &loops, &dominators, blocks);
    remapInstructionsInBlocks(blocks, copies);
    for (PHINode& phi : loop.getExitBlock()->phis()) {
        Value* value = phi.getIncomingValueForBlock(body);
        phi.addIncoming(copies.count(value) ? &*copies[value] : value, cast<BasicBlock>(copies[body]));
    }
    dominators.changeImmediateDominator(loop.getExitBlock(), check);
    BranchInst* choice = BranchInst::Create(blocks[0], entry, aligned);
    choice->setMetadata(LLVMContext::MD_prof, MDBuilder(check->getContext()).createBranchWeights(7, 1));
    ReplaceInstWithInst(check->getTerminator(), choice);
    for (const auto& [access, start] : streams) {
        if (auto* load = dyn_cast<LoadInst>(&*copies[access]))
            load->setAlignment(Align(Core::line_size));
        else
            cast<StoreInst>(copies[access])->setAlignment(Align(Core::line_size));
    }
}

} // namespace

PreservedAnalyses AlignedVersions::run(Function& function, FunctionAnalysisManager& analyses) {
    LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
    if (loops.empty())
        return PreservedAnalyses::all();
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const Residues residues(function);
    for (Loop* loop : loops.getLoopsInPreorder()) {
        if (loop->getNumBlocks() != 1 || !loop->isLoopSimplifyForm() || !loop->getExitBlock() ||
            loop->getHeader()->sizeWithoutDebug() > largest_loop)
            continue;
        const SmallVector<Stream> streams = find_streams(*loop, evolution, residues);
        SCEVExpander expander(evolution, function.getDataLayout(), "");
        if (streams.empty() ||
            !all_of(streams, [&](const Stream& stream) { return expander.isSafeToExpand(stream.second); }))
            continue;
        add_version(*loop, streams, expander, analyses.getResult<DominatorTreeAnalysis>(function), loops);
        evolution.forgetAllLoops();
    }
    return PreservedAnalyses::none();
}

} // namespace cellar::compiler
