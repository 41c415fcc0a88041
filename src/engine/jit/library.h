// The compiled code that the cores of one machine share, and the thread that compiles more.
#pragma once

#include "engine/jit/disk_cache.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_set>

namespace cellar::jit {

class Library {
public:
    explicit Library(const Options& options) : options_(options), level_(resolve(options.host_level)) {}
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    /// Waits for the region being compiled, so that the next run finds it.
    ~Library() { wait(); }

    bool eager() const { return options_.eager_jit; }

    /// The newest region, in memory or on disk, that has this entry and matches the guest's memory.
    CompiledPointer find(const Guest& guest, u32 variant, u32 pc, Memory memory);

    /// Starts to compile a region, unless it has been compiled already or another is under way. Says whether it did.
    bool request(Region region, Memory memory);
    bool busy() const { return busy_; }
    void wait();

    /// How many regions have been compiled, and the latest of them.
    u64 generation() const { return generation_; }
    CompiledPointer latest();

private:
    const DiskCache& disk();
    CompiledPointer add(const Artifact& artifact);

    const Options options_;
    const HostLevel level_;

    std::mutex mutex_;
    std::optional<DiskCache> disk_;
    std::unordered_map<u32, std::vector<CompiledPointer>> by_entry_;
    std::unordered_set<u64> keys_read_;
    std::unordered_set<u64> shapes_requested_;
    std::size_t bytes_ = 0;
    CompiledPointer latest_;
    std::atomic<u64> generation_ = 0;

    std::atomic<bool> busy_ = false;
    std::mutex thread_mutex_;
    std::thread thread_;
};

} // namespace cellar::jit
