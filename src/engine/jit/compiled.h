#pragma once

#include "engine/jit/backend.h"
#include "engine/jit/frame.h"

#include <algorithm>
#include <memory>

namespace cellar::jit {

/// A region with its host code.
struct Artifact {
    Region region;
    Image image;
    /// When it was compiled. Of two regions with the same entry, the later knew more of the program.
    u64 made_at = 0;
};

/// A region that is ready to run.
struct Compiled {
    explicit Compiled(const Artifact& artifact)
        : region(artifact.region), size(region.instruction_count()), made_at(artifact.made_at),
          code(artifact.image.bytes.size()) {
        for (Block& block : region.blocks)
            block.brief = block.entry && is_brief(region, block);
        std::ranges::copy(artifact.image.bytes, code.data());
        if (code.make_executable())
            function = reinterpret_cast<RegionFunction*>(code.data() + artifact.image.start);
    }

    Region region;
    /// In instructions.
    std::size_t size;
    u64 made_at;
    engine::Pages code;
    /// Null where the system does not let a process run code that it has written.
    RegionFunction* function = nullptr;
};

using CompiledPointer = std::shared_ptr<const Compiled>;

} // namespace cellar::jit
