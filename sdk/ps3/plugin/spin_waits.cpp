// A GCC plugin that makes `while (!job.done);` read memory each time round, although `done` is not volatile.
//
// GCC reads once, and then loops for ever. Programs such as PSL1GHT's spuparallel get away with that on a console,
// where the SPUs finish while the PPU prints. Here the PPU may get to the loop first.
#include "plugin.h"

int plugin_is_GPL_compatible;

namespace {

/// Before SSA form, only the temporaries of one expression are SSA names.
bool only_looks(basic_block block) {
    for (auto place = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(place); gsi_next_nondebug(&place)) {
        const gimple* statement = gsi_stmt(place);
        const bool is_temporary = is_gimple_assign(statement) && TREE_CODE(gimple_assign_lhs(statement)) == SSA_NAME;
        if (!is_temporary && gimple_code(statement) != GIMPLE_COND && !gimple_nop_p(statement))
            return false;
    }
    return true;
}

/// Whether `goal` can be reached in a few steps that change nothing.
bool idles_to(basic_block from, basic_block goal, int steps) {
    if (!steps || !only_looks(from))
        return false;
    for (edge out : from->succs)
        if (out->dest == goal || idles_to(out->dest, goal, steps - 1))
            return true;
    return false;
}

void keep_looking(basic_block block) {
    constexpr int longest_condition = 6;
    if (!idles_to(block, block, longest_condition))
        return;
    vec<tree, va_gc>* clobbers = nullptr;
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
    gasm* barrier = gimple_build_asm_vec("", nullptr, nullptr, clobbers, nullptr);
    gimple_asm_set_volatile(barrier, true);
    auto start = gsi_after_labels(block);
    gsi_insert_before(&start, barrier, GSI_SAME_STMT);
}

} // namespace

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* version) {
    if (!is_our_gcc(version))
        return 1;
    add_pass(plugin, "cfg", keep_looking);
    return 0;
}
