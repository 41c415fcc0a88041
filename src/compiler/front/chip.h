// All that the driver and the front end know of a target.
#pragma once

#include "compiler/code_options.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clang {
class ASTContext;
class TargetInfo;
} // namespace clang
namespace llvm {
class Module;
class raw_pwrite_stream;
} // namespace llvm

namespace cellar::compiler {

class Singles;
using Words = std::vector<std::string>;

/// One object serves one command line, and remembers the -m flags in it.
class Chip {
public:
    struct Facts {
        std::string name;    ///< for --target, and of the sysroot and the tools: spu/include, spu-as
        std::string machine; ///< for -dumpmachine
        std::string triple;
        std::string memory; ///< what messages call the memory that a program must fit in
        std::uint32_t memory_size = 0;
        std::string stack_symbol; ///< where the start-up code puts the top of the stack
        Words linker_flags;
        Words unbounded_link; ///< makes the linker accept a program of any size
        Words start_files, libraries, end_files;
    };

    virtual ~Chip() = default;
    const Facts& facts() const { return facts_; }

    /// Takes a flag that starts with -m. Returns false if it is unknown, and throws Error if it is refused.
    virtual bool take_flag(std::string_view flag, CodeOptions& options) = 0;

    virtual std::unique_ptr<clang::TargetInfo> target_info(const CodeOptions& options) const = 0;
    /// Declares the types that are built in, before any source is read.
    virtual void declare_types(clang::ASTContext& context) const = 0;
    /// The chip's `float`, or null if it is IEEE's.
    virtual const Singles* singles() const = 0;

    /// Takes Clang's IR to that which `write_assembly` takes.
    virtual void optimise(llvm::Module& module, const CodeOptions& options) const = 0;
    virtual void write_assembly(llvm::Module& module, const CodeOptions& options,
                                llvm::raw_pwrite_stream& out) const = 0;

protected:
    Facts facts_;
};

} // namespace cellar::compiler
