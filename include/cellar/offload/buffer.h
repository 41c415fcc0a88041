// A vector for bulk numbers.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace cellar::offload {
namespace detail {

template <class T>
struct BulkAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{128};

    BulkAllocator() = default;
    template <class U>
    BulkAllocator(const BulkAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, alignment); }
    template <class U>
    void construct(U* item) {
        ::new (static_cast<void*>(item)) U;
    }
    bool operator==(const BulkAllocator&) const = default;
};

} // namespace detail

/// A std::vector that is aligned for vector units and DMA. Numbers added without a value are left unset.
template <class T>
using Buffer = std::vector<T, detail::BulkAllocator<T>>;

using Bytes = Buffer<std::byte>;

} // namespace cellar::offload
