#include "compiler/spu/back/builder.h"

#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

struct OneInstruction {
    unsigned opcode;
    i64 immediate;
};

/// The controls for inserting a scalar into a quadword.
const std::vector<std::pair<Quad, OneInstruction>>& insertion_controls() {
    static const auto all = [] {
        std::vector<std::pair<Quad, OneInstruction>> controls;
        for (const auto [op, opcode, size] : {std::tuple{Op::cdd, SPU::cdd_constant, 8},
                                              {Op::cwd, SPU::cwd_constant, 4},
                                              {Op::chd, SPU::chd_constant, 2},
                                              {Op::cbd, SPU::cbd_constant, 1}})
            for (int at = 0; at < 16; at += size)
                controls.push_back({evaluate(op, std::array{Quad{}, words(at)}), {opcode, at}});
        return controls;
    }();
    return all;
}

std::optional<OneInstruction> one_instruction(Quad value) {
    if (const std::optional<i64> word = splat_value(value, 32)) {
        if (isInt<16>(*word))
            return {{SPU::il, *word}};
        if (isUInt<18>(*word))
            return {{SPU::ila, *word}};
        if (*word % 0x10000 == 0)
            return {{SPU::ilhu, *word >> 16 & 0xffff}};
        if (splat_value(value, 16))
            return {{SPU::ilh, *word & 0xffff}};
    }
    if (same(value, I8(value) < 0))
        return {{SPU::fsmbi, top_bits(value)}};
    for (const auto& [control, instruction] : insertion_controls())
        if (same(value, control))
            return instruction;
    return {};
}

/// Whether an instruction with this immediate gives back its register.
bool changes_nothing(const ImmediateForm& form, int immediate) {
    const Op op = form.with_register;
    if (op == Op::and_)
        return immediate == -1;
    const bool makes_control = row(form.with_immediate).syntax == "td";
    return immediate == 0 &&
           (op == Op::a || op == Op::ah || op == Op::or_ || op == Op::xor_ || (form.count_mask && !makes_control));
}

/// Switches to an immediate form if there is one. Returns false if there is then nothing to do.
bool shorten(Op& op, MutableArrayRef<Term> operands) {
    if (commutes(op) && operands[0].is_constant())
        std::swap(operands[0], operands[1]);
    if (operands.size() != 2 || !operands[1].is_constant())
        return true;
    for (const ImmediateForm& form : immediate_forms()) {
        const std::optional<int> immediate =
            form.with_register == op ? form.immediate_for(operands[1].value) : std::nullopt;
        if (immediate) {
            op = form.with_immediate;
            operands[1] = *immediate;
            return !changes_nothing(form, *immediate);
        }
    }
    return true;
}

} // namespace

Quad cheapest(const Pattern& pattern) {
    const auto fits = [&](Quad value) {
        return all_of(seq(16), [&](int n) { return pattern[n] == any_byte || pattern[n] == byte_of(value, n); });
    };
    const auto repeating = [&](int period, u8 fill) {
        Quad value = bytes(fill);
        for (int n = 0; n < 16; ++n)
            for (int to = n % period; to < 16 && pattern[n] != any_byte; to += period)
                set_byte(value, to, pattern[n]);
        return value;
    };
    for (const Quad value : {repeating(1, 0), repeating(4, 0), repeating(4, 0xff), repeating(2, 0), repeating(16, 0)})
        if (fits(value) && one_instruction(value))
            return value;
    for (const auto& [control, instruction] : insertion_controls())
        if (fits(control))
            return control;
    for (const Quad value : {repeating(4, 0), repeating(8, 0)})
        if (fits(value))
            return value;
    return repeating(16, 0);
}

Term Builder::apply(Op op, SmallVector<Term, 3> operands) const {
    if (all_of(operands, [](const Term& term) { return term.is_constant(); }))
        return evaluate(op, SmallVector<Quad, 3>(map_range(operands, [](const Term& term) { return term.value; })));
    if (op == Op::sf && operands[0].is_constant())
        return (*this)(Op::a, operands[1], Quad(-operands[0].value));
    if (op == Op::selb && (operands[2].is(0) || operands[2].is(-1)))
        return operands[operands[2].is(-1)];
    if (op == Op::selb && operands[0].is(0))
        return (*this)(Op::and_, operands[1], operands[2]);
    if (op == Op::selb && operands[1].is(0))
        return (*this)(Op::andc, operands[0], operands[2]);
    if ((op == Op::and_ || op == Op::mpyu || op == Op::mpyh || op == Op::mpyhhu) && operands[1].is(0))
        return 0;
    if (!shorten(op, operands))
        return operands[0];
    return node(opcode_of(op), lower(op, operands));
}

SDNode* Builder::perform(Op op, SmallVector<Term, 3> operands, SDValue chain) const {
    shorten(op, operands);
    SmallVector<SDValue, 4> lowered = lower(op, operands);
    lowered.push_back(chain);
    const SDVTList results = row(op).writes() ? dag.getVTList(MVT::v4i32, MVT::Other) : dag.getVTList(MVT::Other);
    return dag.getMachineNode(opcode_of(op), place, results, lowered);
}

SmallVector<SDValue, 4> Builder::lower(Op op, ArrayRef<Term> operands) const {
    SmallVector<SDValue, 4> lowered;
    for (const auto [letter, term] : zip(operand_letters(op), operands))
        lowered.push_back(letter == 'i' ? immediate(I32(term.value)[3]) : in_register(term));
    return lowered;
}

SDValue Builder::in_register(const Term& term) const {
    if (!term.is_constant())
        return term.node;
    if (const std::optional<OneInstruction> one = one_instruction(term.value))
        return node(one->opcode, immediate(one->immediate));
    if (const std::optional<i64> word = splat_value(term.value, 32))
        return node(SPU::iohl, {in_register(*word & ~0xffff), immediate(*word & 0xffff)});

    const std::array<u32, 4> lanes{term.value[3], term.value[2], term.value[1], term.value[0]};
    const SDValue entry =
        dag.getTargetConstantPool(ConstantDataVector::get(*dag.getContext(), ArrayRef(lanes)), MVT::i32, Align(16));
    const SDValue load = node(SPU::lqr, entry);
    MachineFunction& function = dag.getMachineFunction();
    dag.setNodeMemRefs(cast<MachineSDNode>(load),
                       function.getMachineMemOperand(MachinePointerInfo::getConstantPool(function),
                                                     MachineMemOperand::MOLoad | MachineMemOperand::MOInvariant |
                                                         MachineMemOperand::MODereferenceable,
                                                     16, Align(16)));
    return load;
}

} // namespace cellar::compiler::spu
