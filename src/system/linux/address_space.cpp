#include "system/linux/address_space.h"

#include <cellar/error.h>

namespace cellar::os {

using ppu::device_base;
using ppu::page_size;
namespace page = machine::page;

namespace {

/// Nothing is mapped below this, so that null pointers fault.
constexpr u32 lowest_address = 0x10000;
constexpr u32 device_alignment = 0x10000;

bool fits(u64 address, u64 size) { return address <= device_base && size <= device_base - address; }

/// The end of a range of pages, which is `failure` if it lies beyond memory.
u32 end_of(u64 address, u64 size, int failure) {
    if (address % page_size)
        throw Failure{EINVAL};
    if (!fits(address, size))
        throw Failure{failure};
    return address + whole_pages(size);
}

void check(int error) {
    if (error)
        throw Failure{error};
}

void through_pointer(auto access) {
    try {
        access();
    } catch (const Error&) {
        throw Failure{EFAULT};
    }
}

} // namespace

void AddressSpace::read(u64 address, std::span<u8> into) const {
    through_pointer([&] { memory_.read(address, into); });
}

void AddressSpace::write(u64 address, std::span<const u8> from) const {
    through_pointer([&] { memory_.write(address, from); });
}

std::string AddressSpace::string(u64 address, std::size_t longest) const {
    std::string text;
    while (text.size() < longest) {
        // An aligned piece never crosses into a page that the string does not reach.
        std::array<u8, 64> buffer;
        const auto piece = std::span(buffer).subspan((address + text.size()) % buffer.size());
        read(address + text.size(), piece);
        const auto end = std::ranges::find(piece, 0);
        text.append(piece.begin(), end);
        if (end != piece.end() && text.size() < longest)
            return text;
    }
    throw Failure{ENAMETOOLONG};
}

AddressSpace::Buffer AddressSpace::buffer(u64 address, u64 size, u8 access) const {
    Buffer buffer;
    buffer.space_ = this;
    buffer.address_ = address;
    if (!window_.first_without(access, address, size))
        buffer.direct_ = {window_.space.memory + static_cast<u32>(address), size};
    else if (size < ppu::window_size && memory_.is_device(address) && memory_.is_device(address + size - 1))
        buffer.copy_.resize(size);
    else
        throw Failure{EFAULT};
    return buffer;
}

AddressSpace::Buffer AddressSpace::for_reading(u64 address, u64 size) const {
    Buffer found = buffer(address, size, page::readable);
    if (!found.copy_.empty())
        read(address, found.copy_);
    return found;
}

AddressSpace::Buffer AddressSpace::for_writing(u64 address, u64 size) const {
    return buffer(address, size, page::writable);
}

void AddressSpace::Buffer::commit(std::size_t size) const {
    if (!copy_.empty())
        space_->write(address_, std::span(copy_).first(size));
}

u32 AddressSpace::map_device(machine::Device& device, u32 size) {
    const u64 alignment = std::max(device_alignment, std::has_single_bit(size) ? size : 0);
    const std::lock_guard lock(devices_mutex_);
    u64 address = device_base;
    for (const auto& [start, taken] : devices_)
        if (start < address + size)
            address = (u64{start} + taken + alignment - 1) & -alignment;
    // The last addresses would read as error numbers.
    if (address + size > ppu::window_size - device_alignment)
        throw Failure{ENOMEM};
    memory_.map(address, {.size = size, .device = &device});
    devices_.emplace(address, size);
    return address;
}

void AddressSpace::unmap_device(u32 address) {
    const std::lock_guard lock(devices_mutex_);
    if (!devices_.erase(address))
        throw Failure{EINVAL};
    memory_.unmap(address);
}

bool AddressSpace::is_free(u64 address, u64 size) const {
    if (address < lowest_address || !fits(address, size))
        return false;
    const std::lock_guard lock(mutex_);
    const auto after = regions_.lower_bound(address + size);
    return after == regions_.begin() || std::prev(after)->second.end <= address;
}

/// From the top down, which leaves the heap room to grow.
u32 AddressSpace::find_room(u64 size) const {
    u32 top = device_base;
    for (auto region = regions_.rbegin(); region != regions_.rend() && top - region->second.end < size; ++region)
        top = region->first;
    if (top < lowest_address + size)
        throw Failure{ENOMEM};
    return top - size;
}

void AddressSpace::forget(u32 address, u32 end) {
    for (const u32 cut : {address, end}) {
        if (auto found = region_at(cut); found && found->first != cut) {
            found->second.offset += cut - found->first;
            regions_.emplace(cut, found->second);
            regions_[found->first].end = cut;
        }
    }
    regions_.erase(regions_.lower_bound(address), regions_.lower_bound(end));
}

u32 AddressSpace::map(const Request& request) {
    if (request.size == 0 || request.offset % page_size)
        throw Failure{EINVAL};
    const u32 size = end_of(0, request.size, ENOMEM);
    const std::lock_guard lock(mutex_);
    u64 address = request.fixed ? request.address : request.address & -u64{page_size};
    if (!request.fixed && !is_free(address, size))
        address = find_room(size);
    const u32 end = end_of(address, size, ENOMEM);
    if (address < lowest_address)
        throw Failure{EPERM};
    check(request.adopted ? window_.adopt(address, size, request.access, request.adopted)
                          : window_.map(address, size, request.access, request.shared, request.file,
                                        request.file < 0 ? 0 : static_cast<i64>(request.offset)));
    forget(address, end);
    const auto added = regions_.emplace(address, Region{end, request.name, request.offset, request.shared}).first;
    // A heap or a growing block stays one region.
    if (added != regions_.begin() && request.file < 0 && !request.shared && request.fixed &&
        !request.name.starts_with('/')) {
        if (Region& before = std::prev(added)->second;
            before.end == address && before.name == request.name && !before.shared) {
            before.end = end;
            regions_.erase(added);
        }
    }
    return address;
}

void AddressSpace::unmap(u64 address, u64 size) {
    const u32 end = end_of(address, size, EINVAL);
    if (size == 0)
        throw Failure{EINVAL};
    const std::lock_guard lock(mutex_);
    window_.unmap(address, end - address);
    forget(address, end);
}

void AddressSpace::protect(u64 address, u64 size, u8 access) {
    const u32 end = end_of(address, size, ENOMEM);
    const std::lock_guard lock(mutex_);
    if (window_.first_without(page::mapped, address, size))
        throw Failure{ENOMEM};
    check(window_.protect(address, end - address, access));
}

u32 AddressSpace::resize(u64 address, u64 size, u64 new_size, bool may_move) {
    const u32 end = end_of(address, size, EFAULT);
    size = end - address;
    new_size = end_of(0, new_size, ENOMEM);
    const std::lock_guard lock(mutex_);
    const auto found = region_at(address);
    if (!found || found->second.end < end)
        throw Failure{EFAULT};
    if (size == 0 || new_size == 0)
        throw Failure{EINVAL};
    if (new_size < size)
        unmap(address + new_size, size - new_size);
    if (new_size <= size)
        return address;

    const Region& region = found->second;
    const u8 access = window_.entry(address) & ~page::mapped;
    const bool stays = is_free(end, new_size - size);
    if ((!stays && !may_move) || (!region.shared && !region.name.empty()))
        throw Failure{ENOMEM};
    if (stays && !region.shared) {
        map({.address = end, .size = new_size - size, .access = access, .fixed = true});
        return address;
    }
    Request request{.address = stays ? address : find_room(new_size), .size = new_size, .fixed = true};
    if (region.shared) {
        request.access = access, request.shared = true, request.name = region.name;
        request.offset = region.offset + (address - found->first);
        request.adopted = window_.duplicate(address, new_size);
        check(request.adopted ? 0 : ENOMEM);
    }
    const u32 moved = map(request);
    if (!region.shared) {
        protect(address, size, page::readable);
        window_.write(moved, {window_.space.memory + address, size});
        protect(moved, new_size, access);
    }
    if (!stays)
        unmap(address, size);
    return moved;
}

u32 AddressSpace::set_break(u64 address) {
    const std::lock_guard lock(mutex_);
    if (heap_start_ == 0)
        heap_start_ = break_ = address;
    if (address < heap_start_ || address > device_base)
        return break_;
    const u64 end = whole_pages(break_), new_end = whole_pages(address);
    if (new_end < end)
        unmap(new_end, end - new_end);
    if (new_end > end) {
        if (!is_free(end, new_end - end))
            return break_;
        map({.address = end, .size = new_end - end, .fixed = true, .name = "[heap]"});
    }
    return break_ = address;
}

std::map<u32, AddressSpace::Region> AddressSpace::regions() const {
    const std::lock_guard lock(mutex_);
    return regions_;
}

std::optional<std::pair<u32, AddressSpace::Region>> AddressSpace::region_at(u64 address) const {
    const std::lock_guard lock(mutex_);
    const auto after = regions_.upper_bound(address);
    if (after == regions_.begin() || std::prev(after)->second.end <= address)
        return std::nullopt;
    return *std::prev(after);
}

} // namespace cellar::os
