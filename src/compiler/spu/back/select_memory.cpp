// Loads, stores and addresses.
//
// Local store moves only whole quadwords, and ignores an address's low four bits. A scalar is loaded by rotating its
// quadword, and stored by loading the quadword, inserting and storing it back. The more is known of those four bits,
// the less of this is needed. Memory operands still describe only the bytes that the program means.
#include "compiler/back/memory.h"
#include "compiler/spu/back/selection.h"
#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

/// A pointer as a base and a constant.
struct Split {
    Split(const SelectionDAG& dag, SDValue pointer) : base(pointer) {
        for (; dag.isBaseWithConstantOffset(base); base = base.getOperand(0))
            offset += cast<ConstantSDNode>(base.getOperand(1))->getSExtValue();
        offset = static_cast<i32>(offset);
    }

    SDValue base;
    i64 offset = 0;
};

/// The operand for a symbol plus an offset, or null if that may lie outside the range of a relocation.
SDValue symbol_operand(SelectionDAG& dag, SDValue symbol, i64 offset) {
    if (const auto* global = dyn_cast<GlobalAddressSDNode>(symbol)) {
        Type* type = global->getGlobal()->getValueType();
        const u64 size = type->isSized() ? dag.getDataLayout().getTypeAllocSize(type) : 0;
        offset += global->getOffset();
        return offset == global->getOffset() || static_cast<u64>(offset) < size
                   ? dag.getTargetGlobalAddress(global->getGlobal(), SDLoc(), MVT::i32, offset)
                   : SDValue();
    }
    if (const auto* entry = dyn_cast<ConstantPoolSDNode>(symbol); entry && offset == 0)
        return dag.getTargetConstantPool(entry->getConstVal(), MVT::i32, entry->getAlign(), entry->getOffset());
    if (const auto* name = dyn_cast<ExternalSymbolSDNode>(symbol); name && offset == 0)
        return dag.getTargetExternalSymbol(name->getSymbol(), MVT::i32);
    if (const auto* label = dyn_cast<BlockAddressSDNode>(symbol); label && offset == 0)
        return dag.getTargetBlockAddress(label->getBlockAddress(), MVT::i32, label->getOffset());
    if (const auto* table = dyn_cast<JumpTableSDNode>(symbol); table && offset == 0)
        return dag.getTargetJumpTable(table->getIndex(), MVT::i32);
    return {};
}

std::optional<Term> fixed_address(const Builder& build, SDValue base, i64 offset) {
    if (const auto* slot = dyn_cast<FrameIndexSDNode>(base))
        return build.node(SPU::frame_address,
                          {build.dag.getTargetFrameIndex(slot->getIndex(), MVT::i32), build.immediate(offset)});
    const SDValue symbol = symbol_operand(build.dag, base, offset);
    if (!symbol)
        return {};
    const Term linked = build.node(SPU::ila, symbol);
    if (!build.dag.getTarget().isPositionIndependent())
        return linked;
    const Term moved = build(Op::a, linked, build.node(SPU::load_bias, {}));
    const auto* global = dyn_cast<GlobalAddressSDNode>(base);
    return global && global->getGlobal()->hasExternalWeakLinkage()
               ? build(Op::andc, moved, build(Op::ceq, linked, offset))
               : moved;
}

class Access {
public:
    Access(const Builder& build, const MemSDNode& node, const Residues* residues)
        : build(build), dag_(build.dag), memory_(*node.getMemOperand()), pointer_(node.getBasePtr()),
          at_(dag_, pointer_), size_(static_cast<int>(node.getMemoryVT().getStoreSize())) {
        // Programs count on a vector's address being rounded down, so its alignment says nothing of those bits.
        if (size_ == 16 && node.getAlign() >= 16) {
            if (at_.offset == 0 && at_.base.getOpcode() == ISD::AND && term(at_.base.getOperand(1)).is(-16))
                at_ = Split(dag_, at_.base.getOperand(0));
            return;
        }
        learn(low_bits(pointer_), 0);
        if (residues && memory_.getValue())
            learn(residues->of(memory_.getValue()), memory_.getOffset());
        KnownBits claimed(Residues::bits);
        // Where the combiner stores one element of a vector by a variable index, it keeps the vector's alignment.
        const u64 trusted = memory_.getPointerInfo().V.isNull() ? size_ : 16;
        claimed.Zero.setLowBits(Log2_64(std::min(memory_.getBaseAlign().value(), trusted)));
        learn(claimed, memory_.getOffset());
        straddles_ = residue_ + size_ > modulus_;
    }

    std::pair<Term, SDValue> load(SDValue chain, ISD::LoadExtType extension) const {
        SDNode* first = transfer(Op::lqd, 0, {}, {chain});
        Term quadword = SDValue(first, 0);
        chain = SDValue(first, 1);
        if (straddles_) {
            SDNode* second = transfer(Op::lqd, 16, {}, {chain});
            chain = SDValue(second, 1);
            if (modulus_ == 16) {
                Pattern pattern;
                for (int n = 0; n < 16; ++n)
                    pattern[n] = n >= slot() && n < slot() + size_ ? residue_ + n - slot() : any_byte;
                return {extend(permute(build, quadword, SDValue(second, 0), pattern), extension), chain};
            }
            quadword = build(Op::selb, SDValue(second, 0), quadword, build(Op::rotqmby, -1, build(Op::sf, phase(), 0)));
        } else if (size_ == 16) {
            return {quadword, chain};
        }
        if (size_ == 1 && extension == ISD::SEXTLOAD)
            return {build(Op::rotma, build(Op::rotqby, quadword, low_bits_plus(0)), -24), chain};
        return {extend(build(Op::rotqby, quadword, low_bits_plus(-slot())), extension), chain};
    }

    SDValue store(SDValue chain, const Term& value) const {
        if (!straddles_ && (size_ == 16 || ends_object()))
            return {transfer(Op::stqd, 0, build.in_register(build(Op::rotqby, value, slot())), {chain}), 0};
        if (!straddles_ && residue_ % size_ == 0) {
            const auto [base, offset] = varying_part(0);
            return update(chain, 0, Op::shufb, value, build(insertion_op(size_), base, offset));
        }
        const Term back = build(Op::sf, phase(), 0);
        const Term placed = build(Op::rotqby, value, build(Op::a, back, slot()));
        const Term mask = build(Op::shlqby, -1, 16 - size_);
        chain = update(chain, 0, Op::selb, placed, build(Op::rotqmby, mask, back));
        // If the value ends in the first quadword, the next is not ours to rewrite: DMA may be changing it.
        return straddles_ ? update(chain, size_ - 1, Op::selb, placed, build(Op::shlqby, mask, build(Op::a, back, 16)))
                          : chain;
    }

    const Builder& build;

private:
    KnownBits low_bits(SDValue value) const {
        if (dag_.InferPtrAlign(value).valueOrOne() >= 16)
            return KnownBits::makeConstant(APInt(Residues::bits, 0));
        return dag_.computeKnownBits(value).trunc(Residues::bits);
    }

    void learn(const KnownBits& known, i64 offset) {
        if (const int modulus = 1 << (known.Zero | known.One).countr_one(); modulus > modulus_) {
            modulus_ = modulus;
            residue_ = static_cast<int>((known.One.getZExtValue() + offset) & (modulus - 1));
        }
    }

    /// Where the value starts in its register.
    int slot() const { return std::max(4 - size_, 0); }

    Term extend(const Term& value, ISD::LoadExtType extension) const {
        if (extension == ISD::ZEXTLOAD)
            return build(Op::and_, value, size_ == 1 ? 0xff : 0xffff);
        return extension == ISD::SEXTLOAD ? build(Op::xshw, value) : value;
    }

    /// Two terms whose sum has the low bits of the address plus `extra`.
    std::pair<Term, Term> varying_part(int extra) const {
        if (modulus_ == 16)
            return {0, (residue_ + extra) & 15};
        if (dag_.isADDLike(at_.base) || at_.base.getOpcode() == ISD::ADD) {
            for (const unsigned n : {0, 1})
                if (const KnownBits known = low_bits(at_.base.getOperand(n)); known.isConstant())
                    return {term(at_.base.getOperand(1 - n)),
                            (known.getConstant().getSExtValue() + at_.offset + extra) & 15};
        }
        return {term(at_.base), (at_.offset + extra) & 15};
    }

    Term low_bits_plus(int extra) const {
        const auto [base, offset] = varying_part(extra);
        return build(Op::a, base, offset);
    }
    Term phase() const { return build(Op::and_, low_bits_plus(0), 15); }

    /// Whether the access starts a quadword in which only padding follows it.
    bool ends_object() const {
        if (modulus_ < 16 || residue_ != 0)
            return false;
        if (const auto* slot = dyn_cast<FrameIndexSDNode>(at_.base))
            return at_.offset + size_ >= dag_.getMachineFunction().getFrameInfo().getObjectSize(slot->getIndex());
        const auto* global = dyn_cast<GlobalAddressSDNode>(at_.base);
        const auto* variable = global ? dyn_cast<GlobalVariable>(global->getGlobal()) : nullptr;
        if (!variable)
            return false;
        // Another file may make a common array longer.
        const bool sized = variable->isStrongDefinitionForLinker() ||
                           (variable->hasCommonLinkage() && !variable->getValueType()->isAggregateType());
        return sized && variable->getAlign().valueOrOne() >= 16 &&
               global->getOffset() + at_.offset + size_ ==
                   static_cast<i64>(dag_.getDataLayout().getTypeAllocSize(variable->getValueType()));
    }

    /// The form and operands that reach the quadword holding the byte `extra` past the address.
    std::pair<int, SmallVector<SDValue, 2>> address(int extra) const {
        enum { displaced, indexed, absolute, relative }; // in the table's order
        const i64 offset = at_.offset + extra;
        if (const auto* slot = dyn_cast<FrameIndexSDNode>(at_.base))
            return {displaced, {dag_.getTargetFrameIndex(slot->getIndex(), MVT::i32), build.immediate(offset & -16)}};
        if (const auto* number = dyn_cast<ConstantSDNode>(at_.base))
            return {absolute, {build.immediate((number->getSExtValue() + offset) & cellar::spu::quad_mask)}};
        if (low_bits(at_.base).isZero())
            if (const SDValue symbol = symbol_operand(dag_, at_.base, offset & -16))
                return {relative, {symbol}};

        // Any address in the same quadword will do, and neighbours share the one whose known bits are clear.
        const i64 rounded = offset - ((residue_ + extra) & (modulus_ - 1));
        const i64 distance = modulus_ == 16 ? (rounded + 15) & -16 : rounded;
        if (at_.base.getOpcode() == ISD::ADD)
            for (const unsigned n : {0, 1}) {
                const SDValue part = at_.base.getOperand(n);
                if (const std::optional<Term> start = distance == 0 ? term(part) : fixed_address(build, part, distance))
                    return {indexed, {build.in_register(*start), build.in_register(term(at_.base.getOperand(1 - n)))}};
            }
        const SDValue base = build.in_register(term(at_.base));
        if (distance % 16 == 0 && isInt<14>(distance))
            return {displaced, {base, build.immediate(distance)}};
        return {indexed, {base, build.in_register(distance)}};
    }

    /// `op` is lqd or stqd. `order` is the chain and any glue.
    SDNode* transfer(Op op, int extra, SDValue stored, ArrayRef<SDValue> order, bool rewrites = false) const {
        auto [form, operands] = address(extra);
        const bool load = op == Op::lqd;
        if (!load)
            operands.insert(operands.begin(), stored);
        operands.append(order.begin(), order.end());
        const SDVTList results = !load      ? dag_.getVTList(MVT::Other)
                                 : rewrites ? dag_.getVTList(MVT::v4i32, MVT::Other, MVT::Glue)
                                            : dag_.getVTList(MVT::v4i32, MVT::Other);
        MachineSDNode* node = dag_.getMachineNode(opcode_of(static_cast<Op>(static_cast<int>(op) + form)), build.place,
                                                  results, operands);
        MachineMemOperand::Flags flags = memory_.getFlags();
        if (rewrites)
            flags = (flags & MachineMemOperand::MOVolatile) | rewrites_neighbours |
                    (load ? MachineMemOperand::MOLoad : MachineMemOperand::MOStore);
        // Loads of neighbours become one node, which must describe them all.
        SmallVector<MachineMemOperand*> described(node->memoperands());
        described.push_back(dag_.getMachineFunction().getMachineMemOperand(&memory_, flags));
        dag_.setNodeMemRefs(node, described);
        return node;
    }

    /// The three instructions are glued, so that no store to a neighbour comes between them.
    SDValue update(SDValue chain, int extra, Op insert, const Term& value, const Term& control) const {
        SDNode* old = transfer(Op::lqd, extra, {}, {chain}, true);
        std::array<SDValue, 4> operands{build.in_register(value), {old, 0}, build.in_register(control), {old, 2}};
        if (insert == Op::selb)
            std::swap(operands[0], operands[1]);
        SDNode* merged = dag_.getMachineNode(opcode_of(insert), build.place, MVT::v4i32, MVT::Glue, operands);
        return {transfer(Op::stqd, extra, {merged, 0}, {{old, 1}, {merged, 1}}, true), 0};
    }

    SelectionDAG& dag_;
    const MachineMemOperand& memory_;
    SDValue pointer_;
    Split at_;
    int size_;
    /// The address is known to be `residue_` past a multiple of `modulus_`, which is at most 16.
    int modulus_ = 1;
    int residue_ = 0;
    bool straddles_ = false;
};

} // namespace

std::optional<Term> select_address(const Builder& build, SDValue value) {
    if (value.getValueType() != MVT::i32 || value->isTargetOpcode() || value.getOpcode() == ISD::TargetGlobalAddress ||
        value.getOpcode() == ISD::TargetExternalSymbol || value.getOpcode() == ISD::TargetFrameIndex ||
        value.getOpcode() == ISD::TargetBlockAddress || value.getOpcode() == ISD::TargetConstantPool ||
        value.getOpcode() == ISD::TargetJumpTable)
        return {};
    const Split split(build.dag, value);
    return fixed_address(build, split.base, split.offset);
}

SmallVector<SDValue, 2> select_load(const Builder& build, const LoadSDNode& load, const Residues* residues) {
    const auto [value, chain] = Access(build, load, residues).load(load.getChain(), load.getExtensionType());
    return {build.in_register(value), chain};
}

SDValue select_store(const Builder& build, const StoreSDNode& store, const Residues* residues) {
    return Access(build, store, residues).store(store.getChain(), term(store.getValue()));
}

} // namespace cellar::compiler::spu
