#include <memory>

_LIBCPP_BEGIN_NAMESPACE_STD

// Both counts are one less than the number of owners.
__shared_count::~__shared_count() = default;
__shared_weak_count::~__shared_weak_count() = default;

void __shared_weak_count::__release_weak() noexcept {
    if (--__shared_weak_owners_ < 0)
        __on_zero_shared_weak();
}

__shared_weak_count* __shared_weak_count::lock() noexcept {
    if (use_count() == 0)
        return nullptr;
    __add_shared();
    return this;
}

const void* __shared_weak_count::__get_deleter(const type_info&) const noexcept { return nullptr; }

void* align(size_t alignment, size_t size, void*& pointer, size_t& space) {
    const size_t padding = -reinterpret_cast<size_t>(pointer) & (alignment - 1);
    if (size > space || padding > space - size)
        return nullptr;
    space -= padding;
    return pointer = static_cast<char*>(pointer) + padding;
}

_LIBCPP_END_NAMESPACE_STD
