// What the plugins for Debian's PowerPC GCC share.
#pragma once

// GCC's headers do not include what they need.
// clang-format off
#include <gcc-plugin.h>
#include <plugin-version.h>
#include <backend.h>
#include <target.h>
#include <tree.h>
#include <gimple.h>
#include <ssa.h>
#include <context.h>
#include <diagnostic-core.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <tree-pass.h>
// clang-format on

inline bool is_our_gcc(plugin_gcc_version* version) {
    const bool same = plugin_default_version_check(version, &gcc_version);
    if (!same)
        error("GCC has changed since Cellar was built; build Cellar again");
    return same;
}

/// Has `visit` called for each block of each function, after the pass of GCC's that is named.
inline void add_pass(plugin_name_args* plugin, const char* after, void (*visit)(basic_block)) {
    struct Pass : gimple_opt_pass {
        void (*visit)(basic_block);

        Pass(const char* name, void (*visit)(basic_block))
            : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0}, g), visit(visit) {}

        unsigned execute(function* body) override {
            basic_block block = nullptr;
            FOR_EACH_BB_FN(block, body) { visit(block); }
            gsi_commit_edge_inserts();
            return 0;
        }
    };
    register_pass_info pass{new Pass(plugin->base_name, visit), after, 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
}
