// The deallocation functions, weak like those in new.cpp.
#include <cstdlib>
#include <new>

using Alignment = std::align_val_t;
using Quietly = const std::nothrow_t&;

[[gnu::weak]] void operator delete(void* block) noexcept { free(block); }
[[gnu::weak]] void operator delete(void* block, size_t) noexcept { operator delete(block); }
[[gnu::weak]] void operator delete(void* block, Quietly) noexcept { operator delete(block); }
[[gnu::weak]] void operator delete[](void* block) noexcept { operator delete(block); }
[[gnu::weak]] void operator delete[](void* block, size_t) noexcept { operator delete[](block); }
[[gnu::weak]] void operator delete[](void* block, Quietly) noexcept { operator delete[](block); }

[[gnu::weak]] void operator delete(void* block, Alignment) noexcept { free(block); }
[[gnu::weak]] void operator delete(void* block, size_t, Alignment a) noexcept { operator delete(block, a); }
[[gnu::weak]] void operator delete(void* block, Alignment a, Quietly) noexcept { operator delete(block, a); }
[[gnu::weak]] void operator delete[](void* block, Alignment a) noexcept { operator delete(block, a); }
[[gnu::weak]] void operator delete[](void* block, size_t, Alignment a) noexcept { operator delete[](block, a); }
[[gnu::weak]] void operator delete[](void* block, Alignment a, Quietly) noexcept { operator delete[](block, a); }
