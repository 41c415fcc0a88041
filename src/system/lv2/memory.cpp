#include "system/lv2/memory.h"

namespace cellar::lv2 {
namespace {

constexpr u32 heap_start = 2 * Memory::area_size, stacks_start = 13 * Memory::area_size;

u32 take(Ranges& ranges, u64 size, u32 alignment) {
    const std::optional<u32> address = ranges.take(size, alignment);
    return address ? *address : throw Failure{ENOMEM};
}

} // namespace

Charge::Charge(std::shared_ptr<Container> container, u64 bytes) : size(bytes), container_(std::move(container)) {
    require(bytes <= container_->size - container_->used, ENOMEM);
    container_->used += size;
}

Charge::~Charge() {
    if (container_)
        container_->used -= size;
}

Memory::Area& Memory::reserve(u64 size, u32 alignment, u32 page_size, u32 lowest) {
    for (u64 start = (u64{lowest} + alignment - 1) & -u64{alignment}; start < ppu::device_base; start += alignment) {
        if (!space_.is_free(start, size))
            continue;
        // A Linux program's other threads may be mapping memory too.
        if (const u32 given = space_.map({.address = start, .size = size, .access = 0, .name = "[reserved]"});
            given != start) {
            space_.unmap(given, size);
            continue;
        }
        Area& area = areas_.try_emplace(start, start, size).first->second;
        area.page_size = page_size;
        return area;
    }
    throw Failure{ENOMEM};
}

void Memory::release(u32 start) {
    const Area* area = area_at(start);
    require(area && area->start == start && area != stacks_ &&
            std::ranges::none_of(user_areas_, [&](const auto& entry) { return entry.second == area; }));
    require(area->unused(), EBUSY);
    space_.unmap(start, area->size);
    areas_.erase(start);
}

Memory::Area* Memory::area_at(u32 address) {
    auto after = areas_.upper_bound(address);
    if (after == areas_.begin())
        return nullptr;
    Area& area = (--after)->second;
    return address - area.start < area.size ? &area : nullptr;
}

void Memory::vacate(Area& area, u32 address) {
    space_.map({.address = address, .size = area.give_back(address), .access = 0, .fixed = true, .name = "[reserved]"});
}

void Memory::fill(u32 address, u32 size, const char* name) {
    space_.map({.address = address, .size = size, .fixed = true, .name = name});
}

u32 Memory::allocate(Charge charge, u32 page_size) {
    Area*& area = user_areas_[page_size];
    if (!area)
        area = &reserve(area_size, area_size, page_size);
    const u32 address = take(*area, charge.size, page_size);
    fill(address, charge.size, "[user]");
    allocations_.emplace(address, std::move(charge));
    return address;
}

void Memory::free(u32 address) {
    require(allocations_.erase(address));
    vacate(*area_at(address), address);
}

u32 Memory::allocate_stack(u32 size) {
    if (!stacks_)
        stacks_ = &reserve(area_size, area_size, ppu::page_size, stacks_start);
    const u32 address = take(*stacks_, u64{size} + ppu::page_size, ppu::page_size) + ppu::page_size;
    fill(address, size, "[stack]");
    return address;
}

void Memory::free_stack(u32 address) { vacate(*stacks_, address - ppu::page_size); }

u32 Memory::allocate_block(u64 size, u32 alignment) {
    if (!heap_)
        heap_.emplace(space_.map({.address = heap_start, .size = area_size, .name = "[liblv2]"}), area_size);
    if (size > area_size)
        return 0;
    return heap_->take(std::max<u64>((size + 15) & -16, 16), std::max(alignment, 16U)).value_or(0);
}

} // namespace cellar::lv2
