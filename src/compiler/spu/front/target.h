// The SPU as Clang sees it: sizes, macros, registers and constraints.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>

namespace clang {
class TargetInfo;
}

namespace cellar::compiler::spu {

std::unique_ptr<clang::TargetInfo> make_target(bool powerxcell, bool wide_addresses);

/// Reads 80, $80, $lr or $sp.
std::optional<unsigned> register_number(llvm::StringRef name);

} // namespace cellar::compiler::spu
