#pragma once

namespace llvm {
class Module;
}

namespace cellar::compiler {

/// For a chip whose memory no other thread shares: atomic operations and thread-local variables become plain ones.
void assume_one_thread(llvm::Module& module);

} // namespace cellar::compiler
