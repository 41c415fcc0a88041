// The pass that selects instructions.
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/selection.h"
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/FunctionLoweringInfo.h>
#include <llvm/CodeGen/SelectionDAGISel.h>

namespace cellar::compiler::spu {
namespace {

class Selector final : public SelectionDAGISel {
public:
    explicit Selector(TargetMachine& machine) : SelectionDAGISel(machine, machine.getOptLevel()) {}

    bool runOnMachineFunction(MachineFunction& function) override {
        residues_ = OptLevel == CodeGenOptLevel::None ? nullptr : std::make_unique<Residues>(function.getFunction());
        return SelectionDAGISel::runOnMachineFunction(function);
    }

    void Select(SDNode* node) override {
        const SmallVector<SDValue, 2> results = node->isMachineOpcode() ? SmallVector<SDValue, 2>() : select(node);
        if (!results.empty()) {
            SmallVector<SDValue, 2> old;
            for (unsigned n = 0; n < results.size(); ++n)
                old.emplace_back(node, n);
            ReplaceUses(old.data(), results.data(), results.size());
            CurDAG->RemoveDeadNode(node);
        } else if (node->isMachineOpcode()) {
            node->setNodeId(-1);
        } else {
            // LLVM knows what to do with its own nodes. For any other, this table finds no match and it reports that.
            static constexpr std::array<unsigned char, 4> no_match{OPC_CheckOpcode, ISD::DELETED_NODE, 0, 0};
            SelectCodeCommon(node, no_match.data(), no_match.size());
        }
    }

    bool SelectInlineAsmMemoryOperand(const SDValue& address, InlineAsm::ConstraintCode /*constraint*/,
                                      std::vector<SDValue>& operands) override {
        operands.push_back(address);
        return false;
    }

private:
    static SmallVector<SDValue, 2> results_of(SDNode* node) {
        return SmallVector<SDValue, 2>(
            map_range(seq(node->getNumValues()), [&](unsigned n) { return SDValue(node, n); }));
    }

    SmallVector<SDValue, 2> select(SDNode* node) {
        const Builder build(*CurDAG, node);
        // The chain moves from the front to the back, where only glue may follow it.
        const auto as = [&](unsigned opcode) {
            SmallVector<SDValue> operands(drop_begin(node->ops()));
            operands.insert(operands.end() - (node->getGluedNode() != nullptr), node->getOperand(0));
            return results_of(CurDAG->getMachineNode(opcode, build.place, node->getVTList(), operands));
        };
        switch (node->getOpcode()) {
        case ISD::LOAD:
            return select_load(build, *cast<LoadSDNode>(node), residues_.get());
        case ISD::STORE:
            return {select_store(build, *cast<StoreSDNode>(node), residues_.get())};
        case ISD::BRCOND:
            return results_of(select_branch(build, node));
        case ISD::BR:
            if (FuncInfo->MBB->isLayoutSuccessor(cast<BasicBlockSDNode>(node->getOperand(1))->getBasicBlock()))
                return {node->getOperand(0)};
            return as(SPU::br);
        case ISD::BRIND:
            return as(SPU::bi);
        case ISD::CALLSEQ_START:
            return as(SPU::begin_call);
        case ISD::CALLSEQ_END:
            return as(SPU::end_call);
        case ISD::TRAP:
        case ISD::DEBUGTRAP:
        case ISD::UBSANTRAP:
            return results_of(CurDAG->getMachineNode(SPU::halt, build.place, MVT::Other, node->getOperand(0)));
        case ISD::INTRINSIC_W_CHAIN:
        case ISD::INTRINSIC_VOID:
            if (const std::optional<Op> op = opaque_op(SDValue(node, 0)))
                return results_of(
                    build.perform(*op, operands_of(build, *op, node->ops().drop_front(2)), node->getOperand(0)));
            return {};
        default:
            if (const std::optional<Term> value = select_value(build, SDValue(node, 0)))
                return {build.in_register(*value)};
            return {};
        }
    }

    static SmallVector<Term, 3> operands_of(const Builder& build, Op op, ArrayRef<SDUse> given) {
        SmallVector<Term, 3> operands(map_range(given, term));
        const std::size_t n = operand_letters(op).find('i');
        if (n == std::string::npos || (operands[n].is_constant() && operands[n].value[3] < 128))
            return operands;
        build.dag.getContext()->diagnose(DiagnosticInfoUnsupported(build.dag.getMachineFunction().getFunction(),
                                                                   Twine("the instruction ") + row(op).mnemonic() +
                                                                       " needs a constant from 0 to 127",
                                                                   build.place.getDebugLoc()));
        operands[n] = 0;
        return operands;
    }

    static std::optional<Term> select_value(const Builder& build, SDValue value) {
        if (const std::optional<Term> address = select_address(build, value))
            return address;
        if (const std::optional<Term> permuted = select_permutation(build, value))
            return permuted;
        switch (value.getOpcode()) {
        case ISD::Constant:
        case ISD::ConstantFP:
            return term(value);
        case ISD::BITCAST:
            return term(value.getOperand(0));
        case ISD::INTRINSIC_WO_CHAIN:
            if (const std::optional<Op> op = opaque_op(value))
                return build.apply(*op, operands_of(build, *op, value->ops().drop_front()));
            return {};
        case ISD::AND:
        case ISD::OR:
        case ISD::XOR:
        case ISD::SETCC:
            return select_logic(build, value);
        case ISD::SELECT:
        case ISD::VSELECT:
            return select_choice(build, value);
        case ISD::EXTRACT_VECTOR_ELT:
        case ISD::INSERT_VECTOR_ELT:
            return select_indexed(build, value);
        default:
            return select_arithmetic(build, value);
        }
    }

    std::unique_ptr<Residues> residues_;
};

} // namespace

FunctionPass* make_selector(TargetMachine& machine) {
    static char id;
    return new SelectionDAGISelLegacy(id, std::make_unique<Selector>(machine));
}

} // namespace cellar::compiler::spu
