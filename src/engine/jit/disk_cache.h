// Compiled regions, kept between runs.
//
// A file is named by a hash of the build, the host and the first instructions at its region's seed; programs that
// share those take different slots. It holds the guest code that it was made from and a checksum, and is used only if
// both agree. Files appear by renaming, so processes can share a folder. Every failure just means no caching.
#pragma once

#include "engine/jit/compiled.h"

#include <filesystem>

namespace cellar::jit {

class DiskCache {
public:
    DiskCache(const Options& options, HostLevel level);

    /// Names the regions that could have been grown from this place.
    u64 key(const Guest& guest, u32 variant, u32 seed, Memory memory) const;
    std::vector<Artifact> read(u64 key, const Guest& guest) const;
    void write(u64 key, const Artifact& artifact) const;

private:
    std::filesystem::path path(u64 key, unsigned slot) const;

    /// Empty if there is no cache.
    std::filesystem::path folder_;
    u64 build_;
};

} // namespace cellar::jit
