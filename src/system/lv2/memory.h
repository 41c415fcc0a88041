// A PS3 program's memory. lv2 reserves addresses in areas of 256 MiB, maps pages into them, and charges each page to a
// container.
#pragma once

#include "system/linux/address_space.h"
#include "system/lv2/objects.h"
#include "system/lv2/ranges.h"

namespace cellar::lv2 {

struct Container : Object {
    static constexpr Kind kind = Kind::container;
    explicit Container(u32 bytes) : size(bytes) {}

    const u32 size;
    u32 used = 0;
};

/// So many bytes of a container, while it lives.
class Charge {
public:
    /// Throws Failure.
    Charge(std::shared_ptr<Container> container, u64 bytes);
    Charge(Charge&&) = default;
    Charge& operator=(Charge&&) = delete;
    ~Charge();

    const u32 size;

private:
    std::shared_ptr<Container> container_;
};

/// A function that cannot do as asked throws Failure.
class Memory {
public:
    static constexpr u32 small_page = 0x10000, large_page = 0x100000, area_size = 0x10000000;
    /// What a console leaves to a game.
    static constexpr u32 user_size = 213 << 20;

    explicit Memory(os::AddressSpace& space) : space_(space) {}

    const std::shared_ptr<Container> user = std::make_shared<Container>(user_size);

    struct Area : Ranges {
        using Ranges::Ranges;
        u32 page_size = small_page;
        /// The id of the shared memory at each address.
        std::map<u32, u32> views;
    };
    Area& reserve(u64 size, u32 alignment, u32 page_size, u32 lowest = 3 * area_size);
    void release(u32 start);
    /// Null if the address lies in none.
    Area* area_at(u32 address);
    /// Makes addresses that an area has handed out inaccessible again.
    void vacate(Area& area, u32 address);

    /// Zeroed pages.
    u32 allocate(Charge charge, u32 page_size);
    void free(u32 address);

    /// Each stack has an inaccessible page below it.
    u32 allocate_stack(u32 size);
    void free_stack(u32 address);
    bool is_stack(u32 address) const { return stacks_ && address - stacks_->start < stacks_->size; }

    /// From liblv2's own heap. A block is not zeroed, and 0 means that there is no room.
    u32 allocate_block(u64 size, u32 alignment = 16);
    bool free_block(u32 address) { return heap_ && heap_->give_back(address); }

private:
    void fill(u32 address, u32 size, const char* name);

    os::AddressSpace& space_;
    std::map<u32, Area> areas_;
    /// By page size.
    std::map<u32, Area*> user_areas_;
    std::map<u32, Charge> allocations_;
    Area* stacks_ = nullptr;
    std::optional<Ranges> heap_;
};

} // namespace cellar::lv2
