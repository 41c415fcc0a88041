// A plain load needs only the bytes that the program means, so LLVM's alias analysis answers for it. Two rewrites of
// parts of lines also conflict if those may be the same line.
#include "compiler/back/memory.h"

#include <llvm/CodeGen/PseudoSourceValue.h>

namespace cellar::compiler {
namespace {

bool rewrites(const MachineMemOperand* access) { return access->getFlags() & rewrites_neighbours; }

/// The variables that an access may lie in, if each has its lines to itself.
SmallVector<const Value*, 2> owners(const MachineMemOperand& access) {
    SmallVector<const Value*, 2> objects;
    if (access.getValue())
        getUnderlyingObjects(access.getValue(), objects, nullptr, 12);
    const auto owns_lines = [](const Value* object) {
        const auto* variable = dyn_cast<GlobalVariable>(object);
        return isa<AllocaInst>(object) || (variable && variable->getAlign().valueOrOne() >= Core::line_size);
    };
    if (!all_of(objects, owns_lines))
        objects.clear();
    return objects;
}

bool in_different_variables(const MachineMemOperand& a, const MachineMemOperand& b) {
    const auto first = owners(a), second = owners(b);
    return !first.empty() && !second.empty() &&
           none_of(first, [&](const Value* one) { return is_contained(second, one); });
}

template <class Test>
bool any_pair(const MachineInstr& a, const MachineInstr& b, Test test) {
    return any_of(a.memoperands(), [&](const MachineMemOperand* x) {
        return any_of(b.memoperands(), [&](const MachineMemOperand* y) { return test(*x, *y); });
    });
}

/// The promise of a `restrict` parameter holds for one call, which inlining may have made one round.
bool declares_scopes(const MachineLoop& loop) {
    return any_of(loop.blocks(), [](const MachineBasicBlock* block) {
        return !block->getBasicBlock() || any_of(*block->getBasicBlock(), IsaPred<NoAliasScopeDeclInst>);
    });
}

} // namespace

void mark_from_any_round(MachineFunction& function, MachineInstr& access) {
    const SmallVector<MachineMemOperand*> marked(map_range(access.memoperands(), [&](const MachineMemOperand* old) {
        return function.getMachineMemOperand(old, old->getFlags() | from_any_round);
    }));
    access.setMemRefs(function, marked);
}

bool Memory::is_ordered(const MachineInstr& instruction) {
    return instruction.hasUnmodeledSideEffects() || instruction.isCall() || instruction.mayStore() ||
           (instruction.mayLoad() && !instruction.isDereferenceableInvariantLoad());
}

bool Memory::is_harmless(const MachineInstr& instruction) {
    return !instruction.mayStore() && !instruction.hasOrderedMemoryRef() && !instruction.hasUnmodeledSideEffects() &&
           !instruction.isCall() && !instruction.isTerminator() && !instruction.isInlineAsm() &&
           !instruction.isPosition() && all_of(instruction.operands(), [](const MachineOperand& operand) {
               return !operand.isReg() || operand.getReg().isVirtual();
           });
}

std::optional<bool> Memory::conflict_by_kind(const MachineInstr& a, const MachineInstr& b) const {
    if (work_.core.only_halts(a) || work_.core.only_halts(b))
        return a.hasUnmodeledSideEffects() && b.hasUnmodeledSideEffects();
    if (a.hasUnmodeledSideEffects() || b.hasUnmodeledSideEffects() || a.isCall() || b.isCall() ||
        (a.hasOrderedMemoryRef() && b.hasOrderedMemoryRef()))
        return true;
    if (!a.mayStore() && !b.mayStore())
        return false;
    return a.memoperands_empty() || b.memoperands_empty() ? std::optional(true) : std::nullopt;
}

bool Memory::may_share_line(const MachineInstr& a, const MachineInstr& b) const {
    return any_pair(a, b, [&](const MachineMemOperand& x, const MachineMemOperand& y) {
        return rewrites(&x) && rewrites(&y) && !in_different_variables(x, y);
    });
}

bool Memory::conflict(const MachineInstr& a, const MachineInstr& b) {
    if (const std::optional<bool> known = conflict_by_kind(a, b))
        return *known;
    const std::optional<Address> first = address_of(a), second = address_of(b);
    if (first && second && first->roots == second->roots && std::abs(first->offset - second->offset) >= Core::line_size)
        return false;
    const auto overlap_across_rounds = [&](const MachineMemOperand& x, const MachineMemOperand& y) {
        return ((x.getFlags() | y.getFlags()) & from_any_round) && x.getValue() && y.getValue() &&
               may_overlap_ever(x, y, false);
    };
    return may_share_line(a, b) || a.mayAlias(&work_.aliases, b, true) || any_pair(a, b, overlap_across_rounds);
}

bool Memory::may_overlap_ever(const MachineMemOperand& a, const MachineMemOperand& b, bool trust_scopes) const {
    if (!a.getValue() || !b.getValue())
        return true;
    const auto anywhere = [&](const MachineMemOperand& access) {
        AAMDNodes tags = access.getAAInfo();
        if (!trust_scopes)
            tags.Scope = tags.NoAlias = nullptr;
        return MemoryLocation::getBeforeOrAfter(access.getValue(), tags);
    };
    SimpleAAQueryInfo query(work_.aliases);
    query.MayBeCrossIteration = true;
    return !in_different_variables(a, b) &&
           work_.aliases.alias(anywhere(a), anywhere(b), query) != AliasResult::NoAlias;
}

std::optional<int> Memory::rounds_until_conflict(const MachineInstr& earlier, const MachineInstr& later,
                                                 const MachineLoop& loop) {
    if (const std::optional<bool> known = conflict_by_kind(earlier, later))
        return *known ? std::optional(1) : std::nullopt;
    const std::optional<Address> first = address_of(earlier), second = address_of(later);
    if (const std::optional<std::int64_t> step =
            first && second && first->roots == second->roots ? stride(*first, loop) : std::nullopt) {
        // No schedule overlaps more rounds than this.
        constexpr int horizon = 32;
        int rounds = 1;
        while (rounds < horizon && std::abs(second->offset + rounds * *step - first->offset) >= Core::line_size)
            ++rounds;
        if (rounds > 1)
            return rounds;
    }
    const bool trust_scopes = !declares_scopes(loop);
    const auto overlap = [&](const MachineMemOperand& a, const MachineMemOperand& b) {
        return may_overlap_ever(a, b, trust_scopes);
    };
    return may_share_line(earlier, later) || any_pair(earlier, later, overlap) ? std::optional(1) : std::nullopt;
}

bool Memory::add(Address& sum, const MachineOperand& addend, int depth) const {
    constexpr std::uintptr_t slots = std::uintptr_t{1} << 62;
    if (addend.isImm()) {
        sum.offset += addend.getImm();
    } else if (addend.isFI()) {
        sum.roots.push_back(slots + addend.getIndex());
    } else if (addend.isGlobal()) {
        sum.roots.push_back(reinterpret_cast<std::uintptr_t>(addend.getGlobal()));
        sum.offset += addend.getOffset();
    } else if (addend.isReg() && addend.getReg().isVirtual()) {
        const MachineInstr* maker = work_.function.getRegInfo().getVRegDef(addend.getReg());
        const auto parts = maker && depth < 8 && sum.roots.size() < 4 && !maker->mayLoad()
                               ? work_.core.addends(*maker)
                               : SmallVector<MachineOperand, 2>();
        if (parts.empty())
            sum.roots.push_back(addend.getReg());
        return all_of(parts, [&](const MachineOperand& part) { return add(sum, part, depth + 1); });
    } else {
        return false;
    }
    return true;
}

std::optional<Address> Memory::address_of(const MachineInstr& access) {
    if (!work_.function.getRegInfo().isSSA())
        return {};
    const auto [entry, fresh] = addresses_.try_emplace(&access);
    if (const auto parts = fresh ? work_.core.addends(access) : SmallVector<MachineOperand, 2>(); !parts.empty())
        if (Address sum; all_of(parts, [&](const MachineOperand& part) { return add(sum, part, 0); })) {
            sort(sum.roots);
            entry->second = sum;
        }
    return entry->second;
}

std::optional<std::int64_t> Memory::stride(const Address& address, const MachineLoop& loop) const {
    std::int64_t total = 0;
    for (const std::uintptr_t root : address.roots) {
        const bool is_register = root <= UINT32_MAX && Register::isVirtualRegister(root);
        const MachineInstr* maker = is_register ? work_.function.getRegInfo().getVRegDef(root) : nullptr;
        if (!maker || !loop.contains(maker))
            continue;
        Address next;
        if (!maker->isPHI() || maker->getNumOperands() != 5 ||
            !add(next, maker->getOperand(loop.contains(maker->getOperand(2).getMBB()) ? 1 : 3), 0) ||
            next.roots.size() != 1 || next.roots[0] != root)
            return {};
        total += next.offset;
    }
    return total;
}

} // namespace cellar::compiler
