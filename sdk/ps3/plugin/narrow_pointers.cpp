// A GCC plugin that gives 64-bit PowerPC code four-byte pointers, written `T* p __attribute__((mode(SI)))`.
//
// lv2 keeps every address below 4 GiB, and its structures hold 32-bit pointers; so do structures that programs share
// with SPUs. GCC's front ends and optimisers know such pointers, if the target calls their mode valid. But the step
// from GIMPLE to RTL can only use one as an address in a GCC that was configured for it. So a pass leaves narrow
// pointers nothing to do but be stored, compared, added to and converted.

#include "plugin.h"

int plugin_is_GPL_compatible;

namespace {

bool is_narrow(tree value) { return POINTER_TYPE_P(TREE_TYPE(value)) && TYPE_MODE(TREE_TYPE(value)) == SImode; }
bool is_narrow_address(tree value) { return TREE_CODE(value) == ADDR_EXPR && is_narrow(value); }
tree wide_type(tree value) { return build_pointer_type(TREE_TYPE(TREE_TYPE(value))); }

/// Gathers the statements that must run before the one being rewritten.
struct Rewriter {
    gimple_seq before = nullptr;

    tree computed(tree type, tree_code code, tree value) {
        tree result = create_tmp_reg_or_ssa_name(type);
        gimple_seq_add_stmt(&before, gimple_build_assign(result, code, value));
        return result;
    }

    tree widened(tree pointer) {
        if (TREE_CODE(pointer) == INTEGER_CST)
            return fold_convert(wide_type(pointer), pointer);
        if (TREE_CODE(pointer) != ADDR_EXPR)
            return computed(wide_type(pointer), NOP_EXPR, pointer);
        tree address = build1(ADDR_EXPR, wide_type(pointer), TREE_OPERAND(pointer, 0));
        rewrite(&TREE_OPERAND(address, 0));
        return computed(TREE_TYPE(address), ADDR_EXPR, address);
    }

    void rewrite(tree* operand) { walk_tree(operand, visit, this, nullptr); }

    static tree visit(tree* node, int* descend, void* data) {
        auto& self = *static_cast<Rewriter*>(data);
        const bool is_reference = TREE_CODE(*node) == MEM_REF || TREE_CODE(*node) == TARGET_MEM_REF;
        if (is_reference && is_narrow(TREE_OPERAND(*node, 0))) {
            TREE_OPERAND(*node, 0) = self.widened(TREE_OPERAND(*node, 0));
            // The offset is signed, and its type also says what the reference may alias.
            tree& offset = TREE_OPERAND(*node, 1);
            offset = build_int_cst(build_pointer_type_for_mode(TREE_TYPE(TREE_TYPE(offset)), ptr_mode,
                                                               TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(offset))),
                                   int_cst_value(offset));
        } else if (is_narrow_address(*node)) {
            *node = self.computed(TREE_TYPE(*node), NOP_EXPR, self.widened(*node));
        }
        *descend = EXPR_P(*node) || TREE_CODE(*node) == TREE_LIST;
        return NULL_TREE;
    }
};

/// A wide pointer minus a narrow one arrives with its operands unlike.
void fit_difference(gassign* difference, Rewriter& rewriter) {
    for (tree* pointer : {gimple_assign_rhs1_ptr(difference), gimple_assign_rhs2_ptr(difference)})
        if (is_narrow(*pointer))
            *pointer = rewriter.widened(*pointer);
}

/// C++ passes a narrow `this` as it is, and the inliner would replace an argument of the wrong width with null.
void fit_call(gcall* call, Rewriter& rewriter) {
    if (is_narrow(gimple_call_fn(call)))
        gimple_call_set_fn(call, rewriter.widened(gimple_call_fn(call)));
    tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(call));
    for (unsigned index = 0; index < gimple_call_num_args(call); ++index) {
        tree argument = gimple_call_arg(call, index);
        if (is_narrow(argument) && !(parameter && TYPE_MODE(TREE_VALUE(parameter)) == SImode))
            gimple_call_set_arg(call, index, rewriter.widened(argument));
        parameter = parameter ? TREE_CHAIN(parameter) : NULL_TREE;
    }
}

void rewrite_statement(gimple_stmt_iterator& place) {
    gimple* statement = gsi_stmt(place);
    Rewriter rewriter;
    if (auto* call = dyn_cast<gcall*>(statement); call && !gimple_call_internal_p(call))
        fit_call(call, rewriter);
    if (auto* assignment = dyn_cast<gassign*>(statement);
        assignment && gimple_assign_rhs_code(assignment) == POINTER_DIFF_EXPR)
        fit_difference(assignment, rewriter);
    for (unsigned index = 0; index < gimple_num_ops(statement); ++index)
        rewriter.rewrite(gimple_op_ptr(statement, index));
    if (gimple_assign_single_p(statement))
        gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
    if (rewriter.before) {
        gimple_seq_set_location(rewriter.before, gimple_location(statement));
        gsi_insert_seq_before(&place, rewriter.before, GSI_SAME_STMT);
        update_stmt(statement);
    }
}

void rewrite_phi(gphi* phi) {
    for (unsigned index = 0; index < gimple_phi_num_args(phi); ++index) {
        if (tree value = gimple_phi_arg_def(phi, index); is_narrow_address(value)) {
            Rewriter rewriter;
            rewriter.rewrite(&value);
            SET_PHI_ARG_DEF(phi, index, value);
            gsi_insert_seq_on_edge(gimple_phi_arg_edge(phi, index), rewriter.before);
        }
    }
}

void widen(basic_block block) {
    for (auto place = gsi_start_phis(block); !gsi_end_p(place); gsi_next(&place))
        rewrite_phi(place.phi());
    for (auto place = gsi_start_nondebug_bb(block); !gsi_end_p(place); gsi_next_nondebug(&place))
        rewrite_statement(place);
}

/// Makes a number of a narrow pointer by way of `unsigned`. The front ends would go by `int`, which spoils addresses
/// from 2 GiB up; and C's crashes when it looks behind a cast such as `(u64)(void*)p` and finds a pointer.
tree to_number(tree type, tree value) {
    if (TREE_CODE(type) != INTEGER_TYPE || !POINTER_TYPE_P(TREE_TYPE(value)))
        return NULL_TREE;
    while (!is_narrow(value) && CONVERT_EXPR_P(value) && POINTER_TYPE_P(TREE_TYPE(TREE_OPERAND(value, 0))))
        value = TREE_OPERAND(value, 0);
    return is_narrow(value) ? fold_convert(type, fold_convert(unsigned_type_node, value)) : NULL_TREE;
}

} // namespace

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
    if (!is_our_gcc(version))
        return 1;
    targetm.valid_pointer_mode = [](scalar_int_mode mode) { return mode == SImode || mode == DImode; };
    targetm.convert_to_type = to_number;
    // Before the optimisers, so that they see ordinary addresses; and after, for any conversion that they have undone.
    add_pass(plugin, "cfg", widen);
    add_pass(plugin, "optimized", widen);
    return 0;
}
