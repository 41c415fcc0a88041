#include "engine/jit/library.h"

#include <cfenv>

namespace cellar::jit {
namespace {

// A program that keeps making new code must not use ever more memory. Past these the library starts again; the disk
// still has what it drops.
constexpr std::size_t most_bytes = 32 << 20;
constexpr std::size_t most_keys = 1 << 16;

} // namespace

const DiskCache& Library::disk() {
    if (!disk_)
        disk_.emplace(options_, level_);
    return *disk_;
}

CompiledPointer Library::add(const Artifact& artifact) {
    auto compiled = std::make_shared<const Compiled>(artifact);
    if (!compiled->function)
        return nullptr;
    bytes_ += artifact.image.bytes.size();
    for (const Block& block : compiled->region.blocks)
        if (block.entry)
            by_entry_[block.pc].push_back(compiled);
    return compiled;
}

CompiledPointer Library::find(const Guest& guest, u32 variant, u32 pc, Memory memory) {
    const std::lock_guard lock(mutex_);
    if (bytes_ > most_bytes || keys_read_.size() > most_keys) {
        by_entry_.clear();
        keys_read_.clear();
        shapes_requested_.clear();
        bytes_ = 0;
    }
    if (const u64 key = disk().key(guest, variant, pc, memory); keys_read_.insert(key).second)
        for (const Artifact& artifact : disk().read(key, guest))
            add(artifact);
    const auto candidates = by_entry_.find(pc);
    if (candidates == by_entry_.end())
        return nullptr;
    CompiledPointer best;
    for (const CompiledPointer& compiled : candidates->second) {
        const Region& region = compiled->region;
        if (region.guest == &guest && region.variant == variant && (!best || compiled->made_at > best->made_at) &&
            region.matches(memory))
            best = compiled;
    }
    return best;
}

bool Library::request(Region region, Memory memory) {
    const std::lock_guard thread_lock(thread_mutex_);
    const std::lock_guard lock(mutex_);
    if (busy_ || !shapes_requested_.insert(region.shape()).second)
        return false;
    if (thread_.joinable())
        thread_.join();
    const u64 key = disk().key(*region.guest, region.variant, region.seed, memory);
    keys_read_.insert(key);
    busy_ = true;
    thread_ = std::thread([this, key, &cache = disk(), region = std::move(region)]() mutable {
        // A thread inherits its maker's float mode, which here is the guest's.
        std::fesetenv(FE_DFL_ENV);
        if (std::optional<Image> image = compile(region, level_, eager())) {
            const auto now = std::chrono::system_clock::now().time_since_epoch().count();
            const Artifact artifact{std::move(region), std::move(*image), static_cast<u64>(now)};
            {
                const std::lock_guard adding(mutex_);
                latest_ = add(artifact);
                ++generation_;
            }
            cache.write(key, artifact);
        }
        busy_ = false;
    });
    return true;
}

void Library::wait() {
    const std::lock_guard lock(thread_mutex_);
    if (thread_.joinable())
        thread_.join();
}

CompiledPointer Library::latest() {
    const std::lock_guard lock(mutex_);
    return latest_;
}

} // namespace cellar::jit
