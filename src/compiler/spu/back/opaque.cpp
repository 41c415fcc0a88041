#include "compiler/spu/back/opaque.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Target/TargetIntrinsicInfo.h>

namespace cellar::compiler::spu {
namespace {

constexpr StringRef prefix = "llvm.spu.";
constexpr unsigned first_number = Intrinsic::num_intrinsics + 1;

Function* declare(Module& module, Op op, FunctionType* type) {
    std::string name = (prefix + row(op).mnemonic()).str();
    for (Type* part : type->subtypes())
        name += "." + EVT::getEVT(part).getEVTString();
    if (Function* known = module.getFunction(name))
        return known;
    Function* fresh = Function::Create(type, Function::ExternalLinkage, name, module);
    fresh->setDoesNotThrow();
    fresh->addFnAttr(Attribute::NoCallback);
    if (is_pure(op)) {
        fresh->setDoesNotAccessMemory();
        fresh->setWillReturn();
        fresh->setSpeculatable();
    } else if (row(op).kind == Kind::halt) {
        fresh->setOnlyAccessesInaccessibleMemory();
    }
    return fresh;
}

/// A scalar is copied into every lane.
std::optional<Quad> constant_value(Value* value, const DataLayout& layout) {
    auto* constant = dyn_cast<Constant>(value);
    constant = constant ? ConstantFoldConstant(constant, layout) : nullptr;
    if (!constant || constant->containsConstantExpression() || isa<ConstantExpr>(constant))
        return {};
    const unsigned bits = value->getType()->getPrimitiveSizeInBits();
    constant = Constant::replaceUndefsWith(constant, Constant::getNullValue(value->getType()->getScalarType()));
    const auto* number = dyn_cast_or_null<ConstantInt>(
        ConstantFoldCastOperand(Instruction::BitCast, constant, Type::getIntNTy(value->getContext(), bits), layout));
    if (!number)
        return {};
    const APInt all = APInt::getSplat(128, number->getValue());
    return U64{all.getRawData()[0], all.getRawData()[1]};
}

Constant* fold(Op op, Type* result, ArrayRef<Value*> operands, const DataLayout& layout) {
    if (!is_pure(op))
        return nullptr;
    SmallVector<Quad, 3> values;
    for (Value* operand : operands) {
        const std::optional<Quad> value = isa<UndefValue>(operand) ? Quad{} : constant_value(operand, layout);
        if (!value)
            return nullptr;
        values.push_back(*value);
    }
    const U64 folded = evaluate(op, values);
    const unsigned bits = result->getPrimitiveSizeInBits();
    const APInt number = APInt(128, {folded[0], folded[1]}).extractBits(bits, 128 - bits);
    return ConstantFoldCastOperand(Instruction::BitCast, ConstantInt::get(result->getContext(), number), result,
                                   layout);
}

struct Numbering final : TargetIntrinsicInfo {
    unsigned getIntrinsicID(const Function* callee) const override {
        const std::optional<Op> op = opaque_op(*callee);
        return op ? first_number + static_cast<unsigned>(*op) : 0;
    }
    std::string getName(unsigned number, Type** /*types*/, unsigned /*count*/) const override {
        return std::string(row(static_cast<Op>(number - first_number)).name);
    }
    unsigned lookupName(const char* /*name*/, unsigned /*length*/) const override { return 0; }
    bool isOverloaded(unsigned /*number*/) const override { return true; }
    Function* getDeclaration(Module* /*module*/, unsigned /*number*/, Type** /*types*/,
                             unsigned /*count*/) const override {
        return nullptr;
    }
};

} // namespace

Value* create_opaque(IRBuilderBase& builder, Op op, Type* result, ArrayRef<Value*> operands) {
    Module& module = *builder.GetInsertBlock()->getModule();
    if (Constant* folded = fold(op, result, operands, module.getDataLayout()))
        return folded;
    const SmallVector<Type*, 3> types(map_range(operands, [](Value* operand) { return operand->getType(); }));
    return builder.CreateCall(declare(module, op, FunctionType::get(result, types, false)), operands);
}

std::optional<Op> opaque_op(const Function& callee) {
    StringRef name = callee.getName();
    return callee.isIntrinsic() && name.consume_front(prefix) ? op_named(name.split('.').first) : std::nullopt;
}

std::optional<Op> opaque_op(const Value* value) {
    const auto* call = dyn_cast<IntrinsicInst>(value);
    return call && !call->getIntrinsicID() ? opaque_op(*call->getCalledFunction()) : std::nullopt;
}

std::optional<Op> opaque_op(SDValue value) {
    const unsigned kind = value.getOpcode();
    if (kind != ISD::INTRINSIC_WO_CHAIN && kind != ISD::INTRINSIC_W_CHAIN && kind != ISD::INTRINSIC_VOID)
        return {};
    const u64 number = value.getConstantOperandVal(kind != ISD::INTRINSIC_WO_CHAIN);
    return number >= first_number ? std::optional(static_cast<Op>(number - first_number)) : std::nullopt;
}

bool fold_opaque(Function& function) {
    const DataLayout& layout = function.getDataLayout();
    SmallSetVector<Instruction*, 16> work;
    for (Instruction& instruction : instructions(function))
        if (opaque_op(&instruction) && isa<Constant>(instruction.getOperand(0)))
            work.insert(&instruction);
    bool changed = false;
    // What lies between two calls is folded too, or each would need a round of the optimiser.
    while (!work.empty()) {
        Instruction* next = work.pop_back_val();
        const std::optional<Op> op = opaque_op(next);
        Constant* folded = op ? fold(*op, next->getType(), SmallVector<Value*>(cast<CallInst>(next)->args()), layout)
                              : ConstantFoldInstruction(next, layout);
        if (!folded)
            continue;
        for (User* user : next->users())
            if (user != next)
                work.insert(cast<Instruction>(user));
        next->replaceAllUsesWith(folded);
        next->eraseFromParent();
        changed = true;
    }
    return changed;
}

bool offer_vector_forms(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        const std::optional<Op> op = opaque_op(&instruction);
        if (!op || !is_pure(*op) || instruction.getType()->isVectorTy())
            continue;
        auto& call = cast<CallInst>(instruction);
        const unsigned bits = call.getType()->getPrimitiveSizeInBits();
        const ArrayRef<Type*> scalars = call.getFunctionType()->subtypes();
        if (any_of(scalars, [&](Type* type) { return type->getPrimitiveSizeInBits() != bits; }))
            continue;
        const SmallVector<Type*> types(
            map_range(scalars, [&](Type* type) -> Type* { return FixedVectorType::get(type, 128 / bits); }));
        const Function* wide =
            declare(*function.getParent(), *op, FunctionType::get(types[0], ArrayRef(types).drop_front(), false));
        const std::string form = ("_ZGV_LLVM_N" + Twine(128 / bits) + std::string(call.arg_size(), 'v') + "_" +
                                  call.getCalledFunction()->getName() + "(" + wide->getName() + ")")
                                     .str();
        call.addFnAttr(Attribute::get(call.getContext(), "vector-function-abi-variant", form));
    }
    return false;
}

const TargetIntrinsicInfo& opaque_numbering() {
    static const Numbering numbering;
    return numbering;
}

} // namespace cellar::compiler::spu
