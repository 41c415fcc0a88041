#include "engine/pages.h"

#include <sys/mman.h>

#include <new>

namespace cellar::engine {

Pages::Pages(std::size_t size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    bytes_ = {static_cast<std::uint8_t*>(start), size};
}

Pages::~Pages() { munmap(data(), bytes_.size()); }

void Pages::zero() { madvise(data(), bytes_.size(), MADV_DONTNEED); }

bool Pages::make_executable() { return mprotect(data(), bytes_.size(), PROT_READ | PROT_EXEC) == 0; }

} // namespace cellar::engine
