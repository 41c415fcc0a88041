// What the command line says about the code to generate.
#pragma once

#include <vector>

namespace cellar::compiler {

/// The attribute, in IR, of a variable to which the source gives both a section and an alignment.
inline constexpr const char* own_alignment = "own-alignment";

struct CodeOptions {
    unsigned level = 0; ///< of optimisation, 0 to 3
    bool small = false; ///< -Os, with level 2
    bool unroll = true; ///< these five take effect from level 2
    bool vectorise = true;
    bool pipeline = true;
    bool branch_hints = true;
    bool tail_calls = true;
    bool position_independent = false;
    bool function_sections = false;
    bool data_sections = false;
    bool zeroes_in_bss = true;
    bool stack_check = false;
    bool double_compares = false; ///< whether the chip has PowerXCell's instructions
    bool verbose_assembly = false;
    bool verify = false; ///< run LLVM's verifiers between passes
    /// Registers that generated code leaves alone.
    std::vector<unsigned> fixed_registers;
};

} // namespace cellar::compiler
