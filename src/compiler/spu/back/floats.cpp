// Float operations as the SPU's instructions.
//
// Singles truncate, have no infinities or NaNs, and read denormals as zero; doubles are IEEE's but for denormals. Any
// operation that LLVM could fold differently is hidden before the optimiser runs. What the optimiser itself makes from
// integer code has IEEE's meaning, and keeps it.
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/steps.h"

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/VectorUtils.h>

namespace cellar::compiler::spu {
namespace {

using namespace PatternMatch;

bool is_single(const Value* value) { return value->getType()->getScalarType()->isFloatTy(); }
bool is_double(const Value* value) { return value->getType()->getScalarType()->isDoubleTy(); }

Intrinsic::ID intrinsic_of(const Instruction& instruction) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call)
        return call->getIntrinsicID();
    // Clang leaves these as calls in case they set errno, which they never do.
    const auto* plain = dyn_cast<CallInst>(&instruction);
    const Function* callee =
        plain && !plain->isNoBuiltin() && plain->arg_size() == 3 ? plain->getCalledFunction() : nullptr;
    const bool fused = callee && callee->isDeclaration() && is_contained({"fma", "fmaf", "fmal"}, callee->getName()) &&
                       all_equal(callee->getFunctionType()->subtypes()) && callee->getReturnType()->isFloatingPointTy();
    return fused ? Intrinsic::fma : Intrinsic::not_intrinsic;
}

/// The name of the double function in the C library that does the work of an instruction, if any.
StringRef library_name(const Instruction& instruction) {
    switch (const Intrinsic::ID id = intrinsic_of(instruction)) {
    case Intrinsic::minnum:
    case Intrinsic::minimum:
        return "fmin";
    case Intrinsic::maxnum:
    case Intrinsic::maximum:
        return "fmax";
    case Intrinsic::not_intrinsic:
        return instruction.getOpcode() == Instruction::FRem ? "fmod" : "";
    default: {
        const StringRef name = Intrinsic::getBaseName(id).split('.').second;
        static constexpr std::array all{"sqrt", "sin", "cos", "tan",  "asin",  "acos", "atan", "sinh", "cosh",
                                        "tanh", "pow", "exp", "exp2", "exp10", "log",  "log2", "log10"};
        return is_contained(all, name) ? name : "";
    }
    }
}

bool needs_lowering(const Instruction& instruction) {
    const Intrinsic::ID id = intrinsic_of(instruction);
    if (!is_contained<unsigned>({Instruction::FAdd, Instruction::FSub, Instruction::FMul, Instruction::FDiv,
                                 Instruction::FCmp, Instruction::FPExt, Instruction::FPTrunc, Instruction::SIToFP,
                                 Instruction::UIToFP, Instruction::FPToSI, Instruction::FPToUI},
                                instruction.getOpcode()) &&
        id != Intrinsic::canonicalize && id != Intrinsic::fma && id != Intrinsic::fmuladd &&
        library_name(instruction).empty())
        return false;
    return all_of(std::array<const Value*, 2>{&instruction, instruction.getOperand(0)}, [](const Value* value) {
        return is_single(value) || is_double(value) ||
               value->getType()->getScalarSizeInBits() <= (value->getType()->isIntOrIntVectorTy() ? 128 : 0);
    });
}

bool needs_hiding(const Instruction& instruction) {
    if (!needs_lowering(instruction) || (isa<FPMathOperator>(instruction) && instruction.hasAllowReassoc()))
        return false;
    const bool exact_in_double = isa<FCmpInst, CastInst>(instruction) || instruction.getOpcode() == Instruction::FDiv ||
                                 intrinsic_of(instruction) == Intrinsic::sqrt;
    return !exact_in_double || is_single(&instruction) || is_single(instruction.getOperand(0));
}

class Lowerer : IRBuilder<InstSimplifyFolder> {
public:
    Lowerer(Instruction& instruction, bool from_source)
        : IRBuilder(instruction.getContext(), InstSimplifyFolder(instruction.getDataLayout())), it_(instruction),
          from_source_(from_source) {
        SetInsertPoint(&instruction);
    }

    /// Cuts a vector into registers, or into scalars where the SPU has no vector form.
    Value* lower() {
        const SmallVector<Value*, 3> operands(drop_end(it_.operands(), isa<CallInst>(it_)));
        auto* type = dyn_cast<FixedVectorType>(it_.getType());
        if (!type)
            return lower(it_.getType(), operands);
        const unsigned bits = operands[0]->getType()->getScalarSizeInBits(), count = type->getNumElements();
        const bool has_form = isa<CastInst>(it_)
                                  ? bits == 32 && type->getScalarSizeInBits() == 32
                                  : library_name(it_).empty() && (bits == 32 || it_.getOpcode() != Instruction::FDiv);
        const unsigned step = has_form && count % (128 / bits) == 0 ? 128 / bits : 1;
        SmallVector<Value*> parts;
        Value* whole = PoisonValue::get(type);
        for (unsigned n = 0; n < count; n += step) {
            const SmallVector<Value*, 3> cut(map_range(operands, [&](Value* operand) {
                return step == 1       ? CreateExtractElement(operand, n)
                       : step == count ? operand
                                       : CreateShuffleVector(operand, createSequentialMask(n, step, 0));
            }));
            if (step == 1)
                whole = CreateInsertElement(whole, lower(type->getElementType(), cut), n);
            else
                parts.push_back(lower(FixedVectorType::get(type->getElementType(), step), cut));
        }
        return step == 1 ? whole : step == count ? parts[0] : concatenateVectors(*this, parts);
    }

private:
    template <class... Values>
    Value* run(Op op, Value* first, Values*... rest) {
        return create_opaque(*this, op, first->getType(), {first, rest...});
    }
    Type* integers_like(Value* value) {
        return value->getType()->getWithNewType(getIntNTy(value->getType()->getScalarSizeInBits()));
    }
    Value* bits_of(Value* value) { return CreateBitCast(value, integers_like(value)); }
    static Constant* like(Value* value, double number) { return ConstantFP::get(value->getType(), number); }

    Value* lower(Type* result, ArrayRef<Value*> in) {
        const bool single = is_single(in[0]);
        if (const StringRef name = library_name(it_); !name.empty())
            return library(name, in);
        const auto arithmetic = [&](Op in_single, Op in_double) {
            Value* value = create_opaque(*this, single ? in_single : in_double, result, in);
            if (auto* call = dyn_cast<CallInst>(value))
                call->setHasAllowContract(it_.hasAllowContract());
            return value;
        };
        switch (it_.getOpcode()) {
        case Instruction::FAdd:
            return arithmetic(Op::fa, Op::dfa);
        case Instruction::FSub:
            return arithmetic(Op::fs, Op::dfs);
        case Instruction::FMul:
            return arithmetic(Op::fm, Op::dfm);
        case Instruction::FDiv:
            return divide(in[0], in[1]);
        case Instruction::FCmp:
            return single && (from_source_ || it_.hasNoNaNs()) ? compare_singles(in[0], in[1])
                                                               : compare_as_ieee(in[0], in[1]);
        case Instruction::FPExt:
        case Instruction::FPTrunc:
            return create_opaque(*this, single ? Op::fesd : Op::frds, result, in);
        case Instruction::SIToFP:
        case Instruction::UIToFP:
            return from_integer(result, in[0], it_.getOpcode() == Instruction::SIToFP);
        case Instruction::FPToSI:
        case Instruction::FPToUI:
            return to_integer(result, in[0], it_.getOpcode() == Instruction::FPToSI);
        default:
            return in.size() == 1 ? run(single ? Op::fm : Op::dfm, in[0], like(in[0], 1))
                                  : arithmetic(Op::fma, Op::dfma);
        }
    }

    Value* library(StringRef name, ArrayRef<Value*> in) {
        Value* x = in[0];
        if (is_single(x) && (name == "fmin" || name == "fmax")) {
            Value* greater = CreateIsNotNull(create_opaque(*this, Op::fcgt, getInt32Ty(), in));
            return CreateSelect(greater, in[name == "fmin"], in[name == "fmax"]);
        }
        if (!is_single(x) || name != "sqrt" || !it_.hasApproxFunc())
            return call_helper(*this, name + (is_single(x) ? "f" : ""), x->getType(), in);
        // One Newton step, from a constant just over 1 to make up for truncation.
        Value* inverse = run(Op::fi, x, run(Op::frsqest, x));
        Value* root = run(Op::fm, inverse, x);
        return run(Op::fma, run(Op::fnms, inverse, root, like(x, 1 + 0x1p-23)), run(Op::fm, root, like(x, 0.5)), root);
    }

    Value* divide(Value* a, Value* b) {
        const APFloat* divisor = nullptr;
        if (APFloat inverse(0.0); match(b, m_APFloat(divisor)) && divisor->getExactInverse(&inverse))
            return run(is_single(a) ? Op::fm : Op::dfm, a, ConstantFP::get(a->getType(), inverse));
        if (!is_single(a))
            return call_helper(*this, "__divdf3", a->getType(), {a, b});
        Value* inverse = run(Op::fi, b, run(Op::frest, b));
        Value* rough = run(Op::fm, a, inverse);
        Value* low = run(Op::fma, run(Op::fnms, inverse, b, like(a, 1)), rough, rough);
        if (it_.hasAllowReciprocal())
            return low;
        // Truncation may have left the quotient one short. The next float is right if it does not overshoot.
        Value* next = CreateBitCast(CreateAdd(bits_of(low), ConstantInt::get(integers_like(a), 1)), a->getType());
        Value* sign = CreateBitCast(CreateOr(CreateAnd(bits_of(a), 0x80000000), bits_of(like(a, 1))), a->getType());
        Value* spare = run(Op::fm, run(Op::fnms, b, next, a), sign);
        return CreateSelect(CreateIsNotNeg(bits_of(spare)), next, low);
    }

    /// A predicate's bits say whether it holds for operands that are equal, greater, less and unordered.
    unsigned predicate() const { return cast<FCmpInst>(it_).getPredicate(); }

    template <class Test>
    Value* by_order(Value* a, Value* b, Test test) {
        const unsigned holds = predicate() & FCmpInst::FCMP_ORD;
        const bool invert = llvm::popcount(holds) > 1;
        const unsigned one = invert ? holds ^ FCmpInst::FCMP_ORD : holds;
        Value* result = !one                        ? ConstantInt::getFalse(CmpInst::makeCmpResultType(a->getType()))
                        : one == FCmpInst::FCMP_OLT ? test(false, b, a)
                                                    : test(one == FCmpInst::FCMP_OEQ, a, b);
        return invert ? CreateNot(result) : result;
    }

    Value* compare_singles(Value* a, Value* b) {
        // This is how Clang asks whether a number is infinite.
        if (match(a, m_FAbs(m_Value())) && match(b, m_Inf()) && cast<FCmpInst>(it_).isEquality())
            return ConstantInt::getBool(CmpInst::makeCmpResultType(a->getType()), !(predicate() & FCmpInst::FCMP_OEQ));
        return by_order(a, b, [&](bool equal, Value* x, Value* y) {
            return CreateIsNotNull(create_opaque(*this, equal ? Op::fceq : Op::fcgt, integers_like(x), {x, y}));
        });
    }

    Value* compare_as_ieee(Value* a, Value* b) {
        Constant* magnitude =
            ConstantInt::get(integers_like(a), APInt::getSignedMaxValue(a->getType()->getScalarSizeInBits()));
        Value* infinity = bits_of(ConstantFP::getInfinity(a->getType()));
        a = bits_of(a), b = bits_of(b);
        Value* ordered = by_order(a, b, [&](bool equal, Value* x, Value* y) {
            Value* zeroes = CreateIsNull(CreateAnd(CreateOr(x, y), magnitude));
            if (equal)
                return CreateOr(CreateICmpEQ(x, y), zeroes);
            // Two negative numbers are in the opposite order of their bits.
            Value* greater = CreateSelect(CreateIsNeg(CreateAnd(x, y)), CreateICmpSGT(y, x), CreateICmpSGT(x, y));
            return CreateAnd(greater, CreateNot(zeroes));
        });
        if (it_.hasNoNaNs())
            return ordered;
        const auto is_nan = [&](Value* x) { return CreateICmpUGT(CreateAnd(x, magnitude), infinity); };
        Value* unordered = CreateOr(is_nan(a), is_nan(b));
        return predicate() & FCmpInst::FCMP_UNO ? CreateOr(ordered, unordered)
                                                : CreateAnd(ordered, CreateNot(unordered));
    }

    /// The helpers are named by GCC's letters for types.
    Type* helper_integer(Type* type) {
        return type->getWithNewBitWidth(std::max<unsigned>(PowerOf2Ceil(type->getScalarSizeInBits()), 32));
    }
    static StringRef letters(Type* type) {
        return type->isFloatTy()       ? "sf"
               : type->isDoubleTy()    ? "df"
               : type->isIntegerTy(32) ? "si"
               : type->isIntegerTy(64) ? "di"
                                       : "ti";
    }

    Value* from_integer(Type* result, Value* x, bool is_signed) {
        x = CreateIntCast(x, helper_integer(x->getType()), is_signed);
        if (!x->getType()->isIntOrIntVectorTy(32))
            return call_helper(
                *this, Twine(is_signed ? "__float" : "__floatun") + letters(x->getType()) + letters(result), result, x);
        if (!result->isDoubleTy())
            return create_opaque(*this, is_signed ? Op::csflt : Op::cuflt, result,
                                 {x, Constant::getNullValue(x->getType())});
        // The low word of 2^52 counts in ones.
        const u64 bias = is_signed ? 0x80000000 : 0, power = 0x43300000'00000000;
        Value* biased = CreateOr(CreateZExt(CreateXor(x, bias), getInt64Ty()), power);
        return run(Op::dfs, CreateBitCast(biased, result), CreateBitCast(getInt64(power | bias), result));
    }

    Value* to_integer(Type* result, Value* x, bool is_signed) {
        Type* wide = helper_integer(result);
        Value* value =
            is_single(x) && wide->isIntOrIntVectorTy(32)
                ? create_opaque(*this, is_signed ? Op::cflts : Op::cfltu, wide, {x, Constant::getNullValue(wide)})
                : call_helper(*this, Twine(is_signed ? "__fix" : "__fixuns") + letters(x->getType()) + letters(wide),
                              wide, x);
        return CreateTrunc(value, result);
    }

    Instruction& it_;
    bool from_source_;
};

bool lower_each(Function& function, bool from_source) {
    bool changed = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
        if (from_source ? needs_hiding(instruction) : needs_lowering(instruction)) {
            instruction.replaceAllUsesWith(Lowerer(instruction, from_source).lower());
            instruction.eraseFromParent();
            changed = true;
        }
    return changed;
}

/// LLVM would fold most of the C library's mathematics with the host's, whose last digits differ.
bool is_inexact_mathematics(const CallInst& call) {
    const Function* callee = call.getCalledFunction();
    if (!callee || callee->isIntrinsic() || !call.getType()->isFloatingPointTy())
        return false;
    static constexpr std::array exact{"fabs", "floor",     "ceil",     "trunc", "round",
                                      "rint", "nearbyint", "copysign", "fma"};
    StringRef name = callee->getName();
    if (name == "sqrt")
        return false;
    name.consume_back("f") || name.consume_back("l");
    return !is_contained(exact, name);
}

/// Every single with the highest exponent is an ordinary number.
unsigned as_single_classes(unsigned classes) {
    classes &= fcFinite;
    return classes | (classes & fcPosNormal ? fcPosInf | fcNan : 0) | (classes & fcNegNormal ? fcNegInf : 0);
}

} // namespace

Value* call_helper(IRBuilderBase& builder, const Twine& name, Type* result, ArrayRef<Value*> arguments) {
    const SmallVector<Type*> types(map_range(arguments, [](Value* argument) { return argument->getType(); }));
    Module& module = *builder.GetInsertBlock()->getModule();
    CallInst* call =
        builder.CreateCall(module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)), arguments);
    call->setDoesNotAccessMemory();
    for (const Attribute::AttrKind kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoBuiltin})
        call->addFnAttr(kind);
    return call;
}

bool hide_floats(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        auto* call = dyn_cast<CallInst>(&instruction);
        if (call && is_inexact_mathematics(*call) && !call->hasApproxFunc())
            call->addFnAttr(Attribute::NoBuiltin);
        if (u64 classes = 0;
            match(&instruction, m_Intrinsic<Intrinsic::is_fpclass>(m_Value(), m_ConstantInt(classes))) &&
            is_single(instruction.getOperand(0)))
            instruction.setOperand(1,
                                   ConstantInt::get(instruction.getOperand(1)->getType(), as_single_classes(classes)));
    }
    return lower_each(function, true);
}

bool lower_floats(Function& function) { return lower_each(function, false); }

} // namespace cellar::compiler::spu
