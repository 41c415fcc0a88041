// Runs Clang and a chip's back end on one source file, in this process.
#pragma once

#include "compiler/front/chip.h"

namespace cellar::compiler {

enum class Product { preprocessed, nothing, ir, assembly };

struct Translation {
    Words arguments; ///< as for `clang -cc1`, with the input and its language
    Product product = Product::assembly;
    CodeOptions code;
};

/// Prints its diagnostics, and returns whether there was no error.
bool translate(const Translation& translation, const Chip& chip, llvm::raw_pwrite_stream& out);

} // namespace cellar::compiler
