// Where the tools, headers and libraries are, relative to this program.
#pragma once

#include "compiler/front/chip.h"

#include <filesystem>

namespace cellar::compiler {

class Layout {
public:
    explicit Layout(const Chip& chip)
        : top_(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()), chip_(chip.facts().name) {}

    std::filesystem::path top() const { return top_; }
    /// "as" gives bin/spu-as.
    std::filesystem::path tool(const std::string& name) const { return top_ / "bin" / (chip_ + "-" + name); }
    std::filesystem::path sysroot() const { return top_ / chip_; }
    std::filesystem::path libraries() const { return sysroot() / "lib"; }
    /// stddef.h and the others that belong to the compiler, and not to the C library.
    std::filesystem::path own_headers() const { return top_ / "lib/cellar/include"; }

private:
    std::filesystem::path top_;
    std::string chip_;
};

} // namespace cellar::compiler
