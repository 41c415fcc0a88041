#include "engine/jit/scalars.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

#include <map>

namespace cellar::jit {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;
using Builder = llvm::IRBuilder<>;

/// A 32-bit lane of a 128-bit value, whatever the type of its elements.
using Word = std::pair<Value*, unsigned>;

constexpr unsigned deepest = 200;

bool is_quad(const Value* value) {
    return value->getType()->isVectorTy() && value->getType()->getPrimitiveSizeInBits() == 128;
}
bool has_words(const Value* value) { return is_quad(value) && value->getType()->isIntOrIntVectorTy(32); }

Value* without_casts(Value* value) {
    while (auto* cast = dyn_cast<llvm::BitCastInst>(value)) {
        if (!is_quad(cast->getOperand(0)))
            break;
        value = cast->getOperand(0);
    }
    return value;
}

/// A call of rotate_bytes, in isa/vector.h.
llvm::CallInst* as_rotation(Value* value) {
    auto* call = dyn_cast<llvm::CallInst>(value);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    return callee && callee->getName() == "rotate_bytes" ? call : nullptr;
}

/// What the value is with its bytes reversed, if it is made by reversing them.
Value* unreversed(Value* value) {
    auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(without_casts(value));
    const bool reverses = shuffle && shuffle->getShuffleMask().size() == 16 && shuffle->isReverse();
    return reverses && shuffle->getMaskValue(0) == 15 ? shuffle->getOperand(0) : nullptr;
}

class Twinner {
public:
    explicit Twinner(llvm::Function& function) : function_(function), dominators_(function) {}

    void run() {
        std::vector<llvm::ExtractElementInst*> extracts;
        std::vector<llvm::CallInst*> rotations;
        for (Instruction& instruction : llvm::instructions(function_)) {
            if (auto* extract = dyn_cast<llvm::ExtractElementInst>(&instruction))
                extracts.push_back(extract);
            else if (auto* rotation = as_rotation(&instruction))
                rotations.push_back(rotation);
        }
        std::vector<std::pair<Value*, Value*>> replacements;
        for (auto* extract : extracts) {
            Builder ir(extract);
            if (auto* index = dyn_cast<llvm::ConstantInt>(extract->getIndexOperand()))
                if (Value* scalar = element(ir, extract->getVectorOperand(), index->getZExtValue(), 0))
                    replacements.emplace_back(extract, scalar);
        }
        while (!open_phis_.empty()) {
            const auto [word, twin] = open_phis_.pop_back_val();
            auto* phi = llvm::cast<llvm::PHINode>(word.first);
            for (unsigned n = 0; n < phi->getNumIncomingValues(); ++n)
                twin->addIncoming(scalar({phi->getIncomingValue(n), word.second}, 0), phi->getIncomingBlock(n));
        }
        for (const auto& [extract, scalar] : replacements)
            extract->replaceAllUsesWith(scalar);

        // Reversing and rotating is one shuffle.
        for (auto* rotation : rotations) {
            if (Value* source = unreversed(rotation->getArgOperand(0))) {
                rotation->setCalledFunction(function_.getParent()->getFunction("reverse_and_rotate_bytes"));
                rotation->setArgOperand(0, source);
            }
        }
    }

private:
    /// One element of a vector of integers of up to 32 bits, or of a comparison of them; otherwise null.
    Value* element(Builder& ir, Value* vector, unsigned index, unsigned depth) {
        if (auto* compare = dyn_cast<llvm::ICmpInst>(vector)) {
            Value* left = element(ir, compare->getOperand(0), index, depth);
            return left
                       ? ir.CreateICmp(compare->getPredicate(), left, element(ir, compare->getOperand(1), index, depth))
                       : nullptr;
        }
        llvm::Type* type = vector->getType()->getScalarType();
        const unsigned bits = type->getScalarSizeInBits();
        if (!is_quad(vector) || !type->isIntegerTy() || bits > 32)
            return nullptr;
        return ir.CreateTrunc(ir.CreateLShr(scalar({vector, index * bits / 32}, depth + 1), index * bits % 32), type);
    }

    /// A twin stands just after its vector, and so is available wherever that is.
    Value* scalar(Word word, unsigned depth) {
        word.first = without_casts(word.first);
        if (const auto known = twins_.find(word); known != twins_.end())
            return known->second;
        auto* instruction = dyn_cast<Instruction>(word.first);
        Builder ir(function_.getEntryBlock().getTerminator());
        if (instruction)
            ir.SetInsertPoint(instruction->getInsertionPointAfterDef().value());
        Value* twin = instruction && depth < deepest ? derive(ir, *instruction, word.second, depth + 1) : nullptr;
        if (!twin) {
            Value* words = ir.CreateBitCast(word.first, llvm::FixedVectorType::get(ir.getInt32Ty(), 4));
            twin = ir.CreateExtractElement(words, word.second);
        }
        return twins_[word] = twin;
    }

    Value* derive(Builder& ir, Instruction& vector, unsigned lane, unsigned depth) {
        const auto operand = [&](unsigned n) { return scalar({vector.getOperand(n), lane}, depth); };
        switch (vector.getOpcode()) {
        case Instruction::PHI: {
            llvm::PHINode* twin = Builder(&vector).CreatePHI(ir.getInt32Ty(), 2);
            open_phis_.push_back({{&vector, lane}, twin});
            return twin;
        }
        case Instruction::Load:
            return load_part(ir, llvm::cast<llvm::LoadInst>(vector), ir.getInt32(lane * 4), ir.getInt32Ty());
        case Instruction::InsertElement:
            if (auto* index = dyn_cast<llvm::ConstantInt>(vector.getOperand(2)); index && has_words(&vector))
                return index->equalsInt(lane) ? vector.getOperand(1) : operand(0);
            return nullptr;
        case Instruction::ShuffleVector:
            return shuffled(ir, llvm::cast<llvm::ShuffleVectorInst>(vector), lane, depth);
        case Instruction::SExt:
        case Instruction::ZExt:
            if (Value* bit = has_words(&vector) ? element(ir, vector.getOperand(0), lane, depth) : nullptr)
                return ir.CreateCast(llvm::cast<llvm::CastInst>(vector).getOpcode(), bit, ir.getInt32Ty());
            return nullptr;
        case Instruction::Select:
            if (Value* bit = has_words(&vector) ? element(ir, vector.getOperand(0), lane, depth) : nullptr)
                return ir.CreateSelect(bit, operand(1), operand(2));
            return nullptr;
        case Instruction::Call:
            return called(ir, llvm::cast<llvm::CallInst>(vector), lane, depth);
        case Instruction::And:
            if (auto* rotation = as_rotation(without_casts(vector.getOperand(0))))
                if (auto* mask = dyn_cast<llvm::ConstantInt>(operand(1)); mask && mask->getZExtValue() <= 0xff)
                    if (Value* byte = rotated_load(*rotation, lane, true))
                        return ir.CreateAnd(byte, mask);
            [[fallthrough]];
        default:
            if (auto* binary = dyn_cast<llvm::BinaryOperator>(&vector);
                binary && (has_words(binary) || binary->isBitwiseLogicOp())) {
                Value* left = operand(0);
                return ir.CreateBinOp(binary->getOpcode(), left, operand(1));
            }
            return nullptr;
        }
    }

    static Value* load_part(Builder& ir, llvm::LoadInst& load, Value* offset, llvm::Type* type) {
        Value* address = ir.CreateInBoundsPtrAdd(load.getPointerOperand(), ir.CreateZExt(offset, ir.getInt64Ty()));
        return ir.CreateLoad(type, address);
    }

    /// Follows a shuffle that moves a whole word, with its bytes in either order.
    Value* shuffled(Builder& ir, llvm::ShuffleVectorInst& shuffle, unsigned lane, unsigned depth) {
        const int size = static_cast<int>(shuffle.getType()->getScalarSizeInBits()) / 8;
        if (!is_quad(shuffle.getOperand(0)))
            return nullptr;
        std::array<int, 4> from{};
        for (int n = 0; n < 4; ++n) {
            const int byte = static_cast<int>(lane) * 4 + n;
            from[n] = shuffle.getMaskValue(byte / size) * size + byte % size;
        }
        const int first = std::min(from[0], from[3]);
        const bool forward = from == std::array{first, first + 1, first + 2, first + 3};
        if (first < 0 || first % 4 || !(forward || from == std::array{first + 3, first + 2, first + 1, first}))
            return nullptr;
        Value* word = scalar({shuffle.getOperand(first / 16), first % 16 / 4}, depth);
        return forward ? word : ir.CreateUnaryIntrinsic(llvm::Intrinsic::bswap, word);
    }

    Value* called(Builder& ir, llvm::CallInst& call, unsigned lane, unsigned depth) {
        if (as_rotation(&call))
            return rotated_load(call, lane, false);
        const llvm::Intrinsic::ID id = call.getIntrinsicID();
        const bool left = id == llvm::Intrinsic::x86_avx2_psllv_d;
        const bool shift = left || id == llvm::Intrinsic::x86_avx2_psrlv_d;
        const bool lanewise = id == llvm::Intrinsic::fshl || id == llvm::Intrinsic::fshr || id == llvm::Intrinsic::ctlz;
        if (!has_words(&call) || !(shift || lanewise))
            return nullptr;
        llvm::SmallVector<Value*> arguments;
        for (Value* argument : call.args())
            arguments.push_back(is_quad(argument) ? scalar({argument, lane}, depth) : argument);
        if (lanewise)
            return ir.CreateIntrinsic(ir.getInt32Ty(), id, arguments);
        Value* wide = ir.CreateZExt(arguments[0], ir.getInt64Ty());
        Value* count = ir.CreateZExt(ir.CreateBinaryIntrinsic(llvm::Intrinsic::umin, arguments[1], ir.getInt32(63)),
                                     ir.getInt64Ty());
        return ir.CreateTrunc(left ? ir.CreateShl(wide, count) : ir.CreateLShr(wide, count), ir.getInt32Ty());
    }

    /// Loading a big-endian quadword and rotating it is how the guest loads a scalar. Any word of the result lies
    /// within two aligned words of memory.
    Value* rotated_load(llvm::CallInst& rotation, unsigned lane, bool last_byte_only) {
        Value* source = unreversed(rotation.getArgOperand(0));
        auto* load = source ? dyn_cast<llvm::LoadInst>(without_casts(source)) : nullptr;
        if (!load || load->getParent() != rotation.getParent())
            return nullptr;
        // Memory must be read before the next store to it.
        Instruction* place = load;
        while (place != &rotation && !stores_beside(*place, *load))
            place = place->getNextNode();
        Value* count = rotation.getArgOperand(1);
        if (!dominators_.dominates(count, place))
            return nullptr;
        Builder ir(place);
        const auto big_word = [&](unsigned ahead) {
            Value* offset = ir.CreateAnd(ir.CreateAdd(count, ir.getInt32((3 - lane + ahead) * 4)), 12);
            Value* word = load_part(ir, *load, offset, ir.getInt32Ty());
            return ir.CreateZExt(ir.CreateUnaryIntrinsic(llvm::Intrinsic::bswap, word), ir.getInt64Ty());
        };
        if (last_byte_only) {
            Value* offset = ir.CreateAnd(ir.CreateAdd(count, ir.getInt32((3 - lane) * 4 + 3)), 15);
            return ir.CreateZExt(load_part(ir, *load, offset, ir.getInt8Ty()), ir.getInt32Ty());
        }
        Value* both = ir.CreateShl(big_word(0), 32);
        both = ir.CreateOr(both, big_word(1));
        Value* bits = ir.CreateZExt(ir.CreateAnd(ir.CreateShl(count, 3), 24), ir.getInt64Ty());
        return ir.CreateTrunc(ir.CreateLShr(ir.CreateShl(both, bits), 32), ir.getInt32Ty());
    }

    /// Whether the instruction may write to the object that the load reads.
    static bool stores_beside(const Instruction& instruction, const llvm::LoadInst& load) {
        const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
        return store && llvm::getUnderlyingObject(store->getPointerOperand()) ==
                            llvm::getUnderlyingObject(load.getPointerOperand());
    }

    llvm::Function& function_;
    llvm::DominatorTree dominators_;
    std::map<Word, Value*> twins_;
    llvm::SmallVector<std::pair<Word, llvm::PHINode*>> open_phis_;
};

} // namespace

void twin_scalars(llvm::Function& region) { Twinner(region).run(); }

} // namespace cellar::jit
