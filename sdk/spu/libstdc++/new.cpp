// The allocation functions. Each is weak so that a program can replace it, and the others then follow the replacement
// as the standard says.
#include <__verbose_abort>
#include <malloc.h>
#include <new>

namespace {

std::new_handler handler;

void* with_retries(auto allocate) {
    void* block;
    while (!(block = allocate()) && handler)
        handler();
    return block;
}

void* try_new(size_t size) {
    return with_retries([=] { return malloc(size); });
}

void* try_new(size_t size, std::align_val_t alignment) {
    return with_retries([=] { return memalign(static_cast<size_t>(alignment), size); });
}

void* or_abort(void* block, size_t size) {
    if (!block)
        std::__libcpp_verbose_abort("new: no room in local store for %zu bytes", size);
    return block;
}

} // namespace

const std::nothrow_t std::nothrow{};

std::new_handler std::get_new_handler() noexcept { return handler; }
std::new_handler std::set_new_handler(new_handler next) noexcept {
    const new_handler before = handler;
    handler = next;
    return before;
}

using Alignment = std::align_val_t;
using Quietly = const std::nothrow_t&;

[[gnu::weak]] void* operator new(size_t size) { return or_abort(try_new(size), size); }
[[gnu::weak]] void* operator new(size_t size, Alignment a) { return or_abort(try_new(size, a), size); }
[[gnu::weak]] void* operator new[](size_t size) { return operator new(size); }
[[gnu::weak]] void* operator new[](size_t size, Alignment a) { return operator new(size, a); }

// Without exceptions these cannot call the forms above and survive a failure.
[[gnu::weak]] void* operator new(size_t size, Quietly) noexcept { return try_new(size); }
[[gnu::weak]] void* operator new(size_t size, Alignment a, Quietly) noexcept { return try_new(size, a); }
[[gnu::weak]] void* operator new[](size_t size, Quietly q) noexcept { return operator new(size, q); }
[[gnu::weak]] void* operator new[](size_t size, Alignment a, Quietly q) noexcept { return operator new(size, a, q); }
