// An intrinsic becomes plain IR where that says the same and the optimiser gains by it. The selector picks immediate
// forms, so here they become the forms that take registers, and then need no constant.
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/steps.h"

#include <llvm/IR/InlineAsm.h>

namespace cellar::compiler::spu {
namespace {

class Importer : IRBuilder<> {
public:
    explicit Importer(CallInst& call) : IRBuilder(&call), call_(call), operands_(call.args()) {}

    /// For instructions with options or operands that the table leaves out.
    Value* as_text(const std::string& text) {
        std::string constraints = call_.getType()->isVoidTy() ? "" : "=r,";
        for (const Value* operand : operands_)
            constraints += operand->getType()->isVectorTy() ? "r," : "i,";
        constraints += "~{memory}";
        // The handler that bisled calls is an ordinary function.
        for (unsigned n = 0; n < 79 && text.find("bisled") != std::string::npos; n += n ? 1 : 2)
            constraints += ",~{$" + std::to_string(n) + "}";
        return CreateCall(InlineAsm::get(call_.getFunctionType(), text, constraints, true), operands_);
    }

    Value* import(Op op) {
        for (const ImmediateForm& form : immediate_forms())
            if (form.with_immediate == op) {
                op = form.with_register;
                operands_[1] = spread(operands_[1], form.lane_bits ? form.lane_bits : 32);
            }
        Value* result = row(op).kind == Kind::load || row(op).kind == Kind::store ? access(op) : compute(op);
        return call_.getType()->isVoidTy() ? result : CreateBitCast(result, call_.getType());
    }

private:
    Type* lanes_of(unsigned bits) { return FixedVectorType::get(getIntNTy(bits), 128 / bits); }
    Value* in(unsigned n, unsigned bits = 32) { return CreateBitCast(operands_[n], lanes_of(bits)); }
    Value* spread(Value* scalar, unsigned bits) {
        return CreateBitCast(CreateVectorSplat(128 / bits, CreateSExtOrTrunc(scalar, getIntNTy(bits))), lanes_of(8));
    }

    Value* access(Op op) {
        const bool store = row(op).kind == Kind::store;
        Value* address = getInt32(0);
        for (unsigned n = store; n < operands_.size(); ++n) {
            Value* part = operands_[n]->getType()->isVectorTy() ? CreateExtractElement(in(n), u64{0})
                                                                : CreateAnd(operands_[n], -16);
            address = CreateAdd(address, part);
        }
        address = CreateIntToPtr(CreateAnd(address, -16), getPtrTy());
        if (store)
            return CreateAlignedStore(operands_[0], address, Align(16));
        return CreateAlignedLoad(call_.getType(), address, Align(16));
    }

    Value* compute(Op op) {
        switch (op) {
        case Op::il:
            return spread(CreateTrunc(operands_[0], getInt16Ty()), 32);
        case Op::ilh:
            return spread(operands_[0], 16);
        case Op::ilhu:
            return spread(CreateShl(operands_[0], 16), 32);
        case Op::ila:
            return spread(CreateAnd(operands_[0], 0x3ffff), 32);
        case Op::iohl:
            return CreateOr(operands_[0], spread(CreateAnd(operands_[1], 0xffff), 32));
        case Op::fsmbi:
            return create_opaque(*this, Op::fsmb, call_.getType(), spread(operands_[0], 32));
        case Op::a:
        case Op::ah:
            return CreateAdd(in(0, op == Op::a ? 32 : 16), in(1, op == Op::a ? 32 : 16));
        case Op::sf:
        case Op::sfh:
            return CreateSub(in(1, op == Op::sf ? 32 : 16), in(0, op == Op::sf ? 32 : 16));
        case Op::and_:
            return CreateAnd(in(0), in(1));
        case Op::or_:
            return CreateOr(in(0), in(1));
        case Op::xor_:
            return CreateXor(in(0), in(1));
        default:
            return create_opaque(*this, op, call_.getType(), operands_);
        }
    }

    CallInst& call_;
    SmallVector<Value*, 3> operands_;
};

const char* text_of(StringRef mnemonic) {
    return StringSwitch<const char*>(mnemonic)
        .Case("stop", "stop $0")
        .Case("stopd", "stopd $0,$1,$2")
        .Case("nop", "nop")
        .Case("lnop", "lnop")
        .Case("sync", "sync")
        .Case("syncc", "syncc")
        .Case("dsync", "dsync")
        .Case("mfspr", "mfspr $0,$$sp$1")
        .Case("mtspr", "mtspr $$sp$0,$1")
        .Case("bisled", "bisled $$0,$1; ori $0,$$0,0")
        .Case("bisledd", "bisledd $$0,$1; ori $0,$$0,0")
        .Case("bislede", "bislede $$0,$1; ori $0,$$0,0")
        .Default(nullptr);
}

bool uses_float_status(const Instruction& instruction) {
    static constexpr std::array library{"fesetround",    "fesetenv",     "feupdateenv", "feholdexcept",
                                        "feclearexcept", "fetestexcept", "fegetenv",    "fegetexceptflag"};
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && (opaque_op(call) == Op::fscrrd || opaque_op(call) == Op::fscrwr ||
                    is_contained(library, call->getCalledOperand()->getName()));
}

/// A program may have a function of its own with such a name.
bool has_operands_of(Op op, const CallInst& call) {
    const std::string letters = operand_letters(op);
    const auto fits = [](char letter, Type* type) {
        return letter == 'i' ? type->isIntegerTy(32) : type->getPrimitiveSizeInBits() == 128;
    };
    return call.arg_size() == letters.size() &&
           (row(op).writes() ? fits('t', call.getType()) : call.getType()->isVoidTy()) &&
           all_of(zip(letters, call.args()),
                  [&](auto pair) { return fits(std::get<0>(pair), std::get<1>(pair)->getType()); });
}

} // namespace

bool respect_float_status(Function& function) {
    if (none_of(instructions(function), uses_float_status))
        return false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        const std::optional<Op> op = opaque_op(&instruction);
        if (!op || !is_pure(*op) || !row(*op).reads('$') || *op == Op::shufb)
            continue;
        // Empty assembly is the one thing that no pass moves.
        IRBuilder<> builder(&instruction);
        const auto pin = [&](Value* value) {
            return builder.CreateCall(
                InlineAsm::get(FunctionType::get(value->getType(), value->getType(), false), "", "=r,0", true), value);
        };
        instruction.setOperand(0, pin(instruction.getOperand(0)));
        builder.SetInsertPoint(instruction.getNextNode());
        pin(&instruction);
    }
    return true;
}

void import_intrinsics(Module& module) {
    for (Function& function : make_early_inc_range(module)) {
        StringRef name = function.getName();
        if (!function.isDeclaration() || !name.consume_front("si_"))
            continue;
        const char* text = text_of(name);
        const std::optional<Op> op = op_named(name);
        for (User* user : make_early_inc_range(function.users())) {
            auto* call = dyn_cast<CallInst>(user);
            if (!call || call->getCalledFunction() != &function || !(text || (op && has_operands_of(*op, *call))))
                continue;
            call->replaceAllUsesWith(text ? Importer(*call).as_text(text) : Importer(*call).import(*op));
            call->eraseFromParent();
        }
    }
}

} // namespace cellar::compiler::spu
