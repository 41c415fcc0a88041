#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace cellar::offload::detail {

/// One thread's spare blocks for small messages. They come from the heap, so any thread's pool may take any block.
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() {
        for (Shelf& shelf : shelves_)
            while (shelf.first)
                ::operator delete(std::exchange(shelf.first, shelf.first->next));
    }

    static void* take(Pool* pool, std::size_t size) {
        const std::size_t index = (size - 1) / step;
        if (!pool || index >= shelf_count || !pool->shelves_[index].first)
            return ::operator new((index + 1) * step);
        Shelf& shelf = pool->shelves_[index];
        --shelf.count;
        return std::exchange(shelf.first, shelf.first->next);
    }

    static void give(Pool* pool, void* block, std::size_t size) {
        const std::size_t index = (size - 1) / step;
        if (!pool || index >= shelf_count || pool->shelves_[index].count == most_spare)
            return ::operator delete(block);
        Shelf& shelf = pool->shelves_[index];
        ++shelf.count;
        shelf.first = new (block) Spare{shelf.first};
    }

private:
#ifdef CELLAR_ADDRESS_SANITIZER
    // It must see each block freed.
    static constexpr std::size_t most_spare = 0;
#else
    static constexpr std::size_t most_spare = 4096;
#endif
    static constexpr std::size_t step = 16, shelf_count = 16;

    struct Spare {
        Spare* next;
    };
    struct Shelf {
        Spare* first = nullptr;
        std::size_t count = 0;
    };
    std::array<Shelf, shelf_count> shelves_;
};

} // namespace cellar::offload::detail
