#include "compiler/back/residues.h"

#include <llvm/Analysis/AssumeBundleQueries.h>

namespace cellar::compiler {
namespace {

bool is_tracked(const Value& value) { return value.getType()->isIntOrPtrTy(); }

KnownBits sum(const KnownBits& a, const KnownBits& b, bool add = true) {
    return KnownBits::computeForAddSub(add, false, false, a, b);
}

KnownBits exactly(const APInt& value) { return KnownBits::makeConstant(value.zextOrTrunc(Residues::bits)); }

/// What `__align_hint` and its kin say of a pointer, if they say it where the pointer is made.
std::optional<KnownBits> promised(const Value* value) {
    if (isa<Constant>(value) || !value->getType()->isPointerTy())
        return {};
    for (const Use& use : value->uses()) {
        auto* promise = dyn_cast<AssumeInst>(use.getUser());
        if (!promise || !promise->isBundleOperand(&use))
            continue;
        const auto* maker = dyn_cast<Instruction>(value);
        const OperandBundleUse bundle = promise->getOperandBundleForOperand(use.getOperandNo());
        if ((maker ? maker->getParent() != promise->getParent() : !promise->getParent()->isEntryBlock()) ||
            bundle.getTagName() != "align" || !all_of(drop_begin(bundle.Inputs), IsaPred<ConstantInt>))
            continue;
        const auto number = [&](unsigned n) { return cast<ConstantInt>(bundle.Inputs[n])->getValue(); };
        const unsigned count = std::min(number(1).countr_zero(), Residues::bits);
        if (count > 0)
            return exactly(bundle.Inputs.size() > 2 ? number(2) : APInt()).trunc(count).anyext(Residues::bits);
    }
    return {};
}

} // namespace

Residues::Residues(const Function& function) : layout_(function.getDataLayout()) {
    const ReversePostOrderTraversal<const Function*> order(&function);
    for (bool changed = true; std::exchange(changed, false);)
        for (const BasicBlock* block : order)
            for (const Instruction& instruction : *block) {
                const std::optional<KnownBits> found = is_tracked(instruction) ? compute(instruction) : std::nullopt;
                if (!found)
                    continue;
                const auto [entry, fresh] = known_.try_emplace(&instruction, *found);
                const KnownBits met = entry->second.intersectWith(*found);
                changed |= fresh || met != entry->second;
                entry->second = met;
            }
}

KnownBits Residues::of(const Value* value) const { return so_far(value).value_or(KnownBits(bits)); }

KnownBits Residues::leaf(const Value* value) const {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): it takes the union in std::optional for a second object
    if (std::optional<KnownBits> given = promised(value))
        return *std::move(given);
    return is_tracked(*value) ? computeKnownBits(value, layout_, 3).anyextOrTrunc(bits) : KnownBits(bits);
}

std::optional<KnownBits> Residues::so_far(const Value* value) const {
    if (!isa<Instruction>(value) || !is_tracked(*value))
        return leaf(value);
    const auto found = known_.find(value);
    return found == known_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<KnownBits> Residues::compute(const Instruction& instruction) const {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): as above
    if (std::optional<KnownBits> given = promised(&instruction))
        return given;
    if (instruction.getType()->isIntegerTy() && instruction.getType()->getIntegerBitWidth() < bits)
        return KnownBits(bits);
    const auto operand = [&](unsigned n) { return of(instruction.getOperand(n)); };
    switch (instruction.getOpcode()) {
    case Instruction::PHI: {
        std::optional<KnownBits> met;
        for (const Value* incoming : instruction.operands())
            if (const std::optional<KnownBits> one = so_far(incoming))
                met = met ? met->intersectWith(*one) : *one;
        return met;
    }
    case Instruction::GetElementPtr: {
        MapVector<Value*, APInt> scaled;
        APInt offset(32, 0);
        if (!cast<GEPOperator>(instruction).collectOffset(layout_, 32, scaled, offset))
            return KnownBits(bits);
        KnownBits total = sum(operand(0), exactly(offset));
        for (const auto& [index, scale] : scaled)
            total = sum(total, KnownBits::mul(of(index), exactly(scale)));
        return total;
    }
    case Instruction::Select:
        return operand(1).intersectWith(operand(2));
    case Instruction::Add:
    case Instruction::Sub:
        return sum(operand(0), operand(1), instruction.getOpcode() == Instruction::Add);
    case Instruction::Mul:
        return KnownBits::mul(operand(0), operand(1));
    case Instruction::And:
        return operand(0) & operand(1);
    case Instruction::Or:
        return operand(0) | operand(1);
    case Instruction::Shl:
        if (const auto* count = dyn_cast<ConstantInt>(instruction.getOperand(1)))
            return KnownBits::mul(operand(0), exactly(APInt(bits, 1).shl(count->getLimitedValue(bits))));
        return leaf(&instruction);
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
        return operand(0);
    default:
        return leaf(&instruction);
    }
}

} // namespace cellar::compiler
