#include "engine/jit/disk_cache.h"

#include <fmt/core.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cellar::jit {
namespace {

namespace fs = std::filesystem;

constexpr unsigned slots = 8;
constexpr off_t largest_file = 16 << 20;
constexpr u64 largest_folder = 256 << 20;

u64 hash(std::span<const u8> bytes) { return llvm::xxh3_64bits(llvm::ArrayRef(bytes.data(), bytes.size())); }

struct Writer {
    std::vector<u8> bytes;

    void operator()(const auto& plain) { append(&plain, sizeof plain); }
    template <class T>
    void operator()(const std::vector<T>& items) {
        (*this)(static_cast<u32>(items.size()));
        for (const T& item : items)
            (*this)(item);
    }
    void operator()(const Block& block) { (*this)(block.pc, block.stored, block.edges, block.entry); }
    void operator()(const auto& first, const auto& second, const auto&... rest) {
        (*this)(first);
        (*this)(second, rest...);
    }
    void append(const void* data, std::size_t size) {
        bytes.insert(bytes.end(), static_cast<const u8*>(data), static_cast<const u8*>(data) + size);
    }
};

/// Reads zeroes past the end.
struct Reader {
    std::span<const u8> bytes;

    void operator()(auto& plain) { take(&plain, sizeof plain); }
    template <class T>
    void operator()(std::vector<T>& items) {
        u32 count = 0;
        (*this)(count);
        items.resize(std::min<std::size_t>(count, bytes.size()));
        if constexpr (std::is_trivially_copyable_v<T>)
            take(items.data(), items.size() * sizeof(T));
        else
            for (T& item : items)
                (*this)(item);
    }
    void operator()(Block& block) { (*this)(block.pc, block.stored, block.edges, block.entry); }
    void operator()(auto& first, auto& second, auto&... rest) {
        (*this)(first);
        (*this)(second, rest...);
    }
    void take(void* into, std::size_t size) {
        size = std::min(size, bytes.size());
        std::ranges::copy(bytes.first(size), static_cast<u8*>(into));
        bytes = bytes.subspan(size);
    }
};

void archive(auto& archiver, auto& key, auto& artifact) {
    auto& region = artifact.region;
    archiver(key, artifact.made_at, region.variant, region.seed, region.blocks, region.careful, region.assumptions,
             artifact.image.start, artifact.image.bytes);
}

/// The contents are about to be run, so nobody else may have been able to write them.
std::optional<std::vector<u8>> read_own_file(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return std::nullopt;
    const auto closer = llvm::make_scope_exit([file] { close(file); });
    struct stat status{};
    std::vector<u8> bytes;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IWGRP | S_IWOTH)) && status.st_size <= largest_file) {
        bytes.resize(status.st_size);
        bytes.resize(std::max<ssize_t>(::read(file, bytes.data(), bytes.size()), 0));
    }
    return bytes;
}

std::optional<Artifact> parse(std::span<const u8> bytes, u64 key, const Guest& guest) {
    if (bytes.size() < sizeof(u64) || load_as<u64>(bytes.data()) != hash(bytes.subspan(sizeof(u64))))
        return std::nullopt;
    Reader reader{bytes.subspan(sizeof(u64))};
    Artifact artifact{.region{&guest}};
    u64 stored_key = 0;
    archive(reader, stored_key, artifact);
    return stored_key == key ? std::optional(std::move(artifact)) : std::nullopt;
}

/// Whether the two could run in the same memory at once, so that the newer makes the older redundant.
bool agree(const Region& newer, const Region& older) {
    const engine::Pages memory(newer.guest->memory_size);
    for (const Region* region : {&older, &newer})
        for (const Block& block : region->blocks)
            std::memcpy(memory.data() + block.pc, block.stored.data(), block.size());
    return older.matches(memory.data());
}

fs::path default_folder() {
    llvm::SmallString<128> base;
    return llvm::sys::path::cache_directory(base) && !base.empty() ? fs::path(base.c_str()) / "cellar" : fs::path();
}

} // namespace

DiskCache::DiskCache(const Options& options, HostLevel level) {
    if (options.cache)
        folder_ = options.cache_folder.empty() ? default_folder() : absolute(options.cache_folder);
    constexpr const char* sources =
#include "engine_hash.inc"
        ;
    build_ = llvm::xxh3_64bits(
        fmt::format("{} {} {} {}", sources, LLVM_VERSION_STRING, host_processor(), static_cast<int>(level)));
}

u64 DiskCache::key(const Guest& guest, u32 variant, u32 seed, Memory memory) const {
    std::array<u32, 16> words{
        static_cast<u32>(hash({reinterpret_cast<const u8*>(guest.name.data()), guest.name.size()})), variant, seed};
    for (std::size_t n = 3; n < words.size(); ++n, seed = guest.after(seed)) {
        words[n] = memory.stored_at(seed);
        if (guest.instruction_at(memory, seed, variant).flow != Flow::next)
            break;
    }
    return build_ ^ hash({reinterpret_cast<const u8*>(words.data()), sizeof words});
}

// LLVM's pruning touches only files with this prefix.
fs::path DiskCache::path(u64 key, unsigned slot) const {
    return folder_ / fmt::format("llvmcache-{:016x}-{}", key, slot);
}

std::vector<Artifact> DiskCache::read(u64 key, const Guest& guest) const {
    std::vector<Artifact> found;
    for (unsigned slot = 0; slot < slots && !folder_.empty(); ++slot) {
        const auto bytes = read_own_file(path(key, slot));
        if (!bytes)
            break;
        if (auto artifact = parse(*bytes, key, guest))
            found.push_back(std::move(*artifact));
    }
    return found;
}

void DiskCache::write(u64 key, const Artifact& artifact) const {
    namespace files = llvm::sys::fs;
    if (folder_.empty() || files::create_directories(folder_.string(), true, files::owner_all))
        return;
    unsigned chosen = 0;
    u64 oldest = UINT64_MAX;
    for (unsigned slot = 0; slot < slots && oldest; ++slot) {
        const auto other =
            parse(read_own_file(path(key, slot)).value_or(std::vector<u8>()), key, *artifact.region.guest);
        const u64 age = other && !agree(artifact.region, other->region) ? other->made_at : 0;
        if (age < oldest)
            std::tie(chosen, oldest) = std::pair(slot, age);
    }

    Writer body, whole;
    archive(body, key, artifact);
    whole(hash(body.bytes));
    whole.append(body.bytes.data(), body.bytes.size());

    std::string temporary = folder_ / "llvmcache-new-XXXXXX";
    const int file = mkostemp(temporary.data(), O_CLOEXEC);
    if (file < 0)
        return;
    const bool written = ::write(file, whole.bytes.data(), whole.bytes.size()) == std::ssize(whole.bytes);
    if (close(file) != 0 || !written || rename(temporary.c_str(), path(key, chosen).c_str()) != 0) {
        unlink(temporary.c_str());
        return;
    }
    llvm::pruneCache(
        folder_.string(),
        {.Expiration = std::chrono::days(30), .MaxSizePercentageOfAvailableSpace = 0, .MaxSizeBytes = largest_folder});
}

} // namespace cellar::jit
