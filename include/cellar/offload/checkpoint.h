#pragma once

#include <cellar/offload/task.h>

#include <functional>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// A file with every actor, every Readonly, and the caller's own values, such as its Arrays and its step.
/// Any machine can restore it, with any number of workers unless it holds a Group.
class Checkpoint {
public:
    /// Raise `version` when a `pup` changes: a file of another version is refused.
    explicit Checkpoint(std::string path, std::uint32_t version = 1) : path_(std::move(path)), version_(version) {}

    bool exists() const;

    /// Waits for quiescence, and replaces the file in one step.
    template <class... T>
    Task<> save(const T&... values) const {
        return write(*this, [&values...] { return pack(values...); });
    }
    /// For the start function, before it sends or creates anything. Throws Error, and restores nothing, if the file
    /// is damaged.
    template <class... T>
    void restore(T&... values) const {
        read([&](std::span<const std::byte> bytes) { unpack(bytes, values...); });
    }

private:
    static Task<> write(Checkpoint checkpoint, std::function<Bytes()> pack_values);
    void read(const std::function<void(std::span<const std::byte>)>& unpack_values) const;

    std::string path_;
    std::uint32_t version_;
};

} // namespace cellar::offload
#pragma GCC visibility pop
