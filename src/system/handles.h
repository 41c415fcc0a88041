// The small numbers by which a guest names what it has open.
#pragma once

#include "system/failure.h"

#include <cstdint>
#include <map>

namespace cellar::system {

template <typename T>
class Handles {
public:
    static constexpr std::uint32_t limit = 256;

    explicit Handles(std::uint32_t first) : first_(first) {}

    /// The lowest free handle.
    std::uint32_t next() const {
        std::uint32_t handle = first_;
        while (entries_.contains(handle))
            ++handle;
        if (handle >= limit)
            throw Failure{EMFILE};
        return handle;
    }

    std::uint32_t add(T entry) { return set(next(), std::move(entry)); }

    std::uint32_t set(std::uint32_t handle, T entry) {
        if (handle >= limit)
            throw Failure{EBADF};
        entries_.insert_or_assign(handle, std::move(entry));
        return handle;
    }

    T& operator[](std::uint32_t handle) {
        const auto found = entries_.find(handle);
        if (found == entries_.end())
            throw Failure{EBADF};
        return found->second;
    }

    T remove(std::uint32_t handle) {
        T entry = std::move((*this)[handle]);
        entries_.erase(handle);
        return entry;
    }

    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

private:
    std::uint32_t first_;
    std::map<std::uint32_t, T> entries_;
};

} // namespace cellar::system
