// Pages, containers, and the mapper, with which a program reserves addresses and puts memory at them.
#include "system/linux/fields.h"
#include "system/lv2/calls.h"

#include <sys/mman.h>
#include <unistd.h>

namespace cellar::lv2 {
namespace {

constexpr u64 small_pages = 0x200, large_pages = 0x400, read_write = 0x40000, read_only = 0x80000;

u32 page_size_in(u64 flags) {
    const u64 size = flags & 0xf00;
    require(size == 0 || size == small_pages || size == large_pages);
    return size == small_pages ? Memory::small_page : Memory::large_page;
}

Charge charge_for(const std::shared_ptr<Container>& container, u64 size, u64 flags) {
    require(size && size % page_size_in(flags) == 0, EALIGN);
    return {container, size};
}

/// A container's own memory comes from the user's.
struct MadeContainer : Container {
    explicit MadeContainer(Charge given) : Container(given.size), charge(std::move(given)) {}
    Charge charge;
};

/// It may be mapped at several addresses, so it is a file of the host's.
struct SharedMemory : Object {
    static constexpr Kind kind = Kind::shared_memory;
    SharedMemory(Charge given, u32 page)
        : charge(std::move(given)), page_size(page), file(memfd_create("cellar", MFD_CLOEXEC)) {
        require(file >= 0, EAGAIN);
        require(ftruncate(file, charge.size) == 0, ENOMEM);
    }
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory() override { close(file); }

    const Charge charge;
    const u32 page_size;
    const int file;
    u32 views = 0;
};

u32 allocate_shared(const Call& call, const std::shared_ptr<Container>& container, u64 size, u64 flags) {
    return call.kernel.objects.add(
        std::make_shared<SharedMemory>(charge_for(container, size, flags), page_size_in(flags)));
}

Memory::Area& area_at(const Call& call, u32 address) {
    Memory::Area* area = call.kernel.memory.area_at(address);
    return area ? *area : throw Failure{EINVAL};
}

void view(const Call& call, Memory::Area& area, u32 address, SharedMemory& memory, u64 flags) {
    const u8 access = machine::page::readable | (flags & read_only ? 0 : machine::page::writable);
    call.thread.memory.map({.address = address,
                            .size = memory.charge.size,
                            .access = access,
                            .fixed = true,
                            .shared = true,
                            .file = memory.file,
                            .name = "[mapper]"});
    area.views[address] = memory.id;
    ++memory.views;
}

void map_shared(Call& call, u32 address, u32 id, u64 flags) {
    Memory::Area& area = area_at(call, address);
    const auto memory = call.find<SharedMemory>(id);
    require(memory->page_size >= area.page_size);
    require(address % memory->page_size == 0, EALIGN);
    require(area.take_at(address, memory->charge.size), EBUSY);
    view(call, area, address, *memory, flags);
}

void search_and_map(Call& call, u32 start, u32 id, u64 flags, Out<u32> result) {
    Memory::Area& area = area_at(call, start);
    const auto memory = call.find<SharedMemory>(id);
    require(area.start == start);
    require(memory->page_size >= area.page_size, EALIGN);
    const std::optional<u32> address = area.take(memory->charge.size, memory->page_size);
    if (!address)
        throw Failure{ENOMEM};
    view(call, area, *address, *memory, flags);
    result.put(*address);
}

void unmap_shared(Call& call, u32 address, Out<u32> id) {
    Memory::Area& area = area_at(call, address);
    const auto removed = area.views.extract(address);
    require(!removed.empty());
    call.kernel.memory.vacate(area, address);
    --call.find<SharedMemory>(removed.mapped())->views;
    id.put(removed.mapped());
}

void reserve_addresses(Call& call, u64 size, u64 flags, u32 alignment, Out<u32> start) {
    alignment = alignment ?: Memory::area_size;
    require(size && size % Memory::area_size == 0 && alignment % Memory::area_size == 0 &&
                std::has_single_bit(alignment),
            EALIGN);
    start.put(call.kernel.memory.reserve(size, alignment, page_size_in(flags)).start);
}

void get_page_attributes(Call& call, u32 address, u32 result) {
    constexpr u64 anyone = 0xf;
    const u8 entry = call.thread.memory.window().entry(address);
    require(entry & machine::page::readable);
    const Memory::Area* area = call.kernel.memory.area_at(address);
    os::Fields(call.thread, result)
        .put<u64>(entry & machine::page::writable ? read_write : read_only, anyone)
        .put<u32>(area ? area->page_size : Memory::small_page, 0);
}

void get_size(const Call& call, const Container& container, u32 result) {
    os::Fields(call.thread, result).put<u32>(container.size, container.size - container.used);
}

} // namespace

void add_memory_calls(Calls& calls) {
    calls.add(348, [](Call& call, u64 size, u64 flags, Out<u32> address) {
        address.put(call.kernel.memory.allocate(charge_for(call.kernel.memory.user, size, flags), page_size_in(flags)));
    });
    calls.add(350, [](Call& call, u64 size, u32 container, u64 flags, Out<u32> address) {
        address.put(
            call.kernel.memory.allocate(charge_for(call.find<Container>(container), size, flags), page_size_in(flags)));
    });
    calls.add(349, [](Call& call, u32 address) { call.kernel.memory.free(address); });
    calls.add(351, get_page_attributes);
    calls.add(352, [](Call& call, u32 result) { get_size(call, *call.kernel.memory.user, result); });

    for (const unsigned create : {324, 341}) {
        calls.add(create, [](Call& call, Out<u32> id, u64 size) {
            size &= -u64{Memory::large_page};
            require(size, ENOMEM);
            id.put(call.kernel.objects.add(std::make_shared<MadeContainer>(Charge(call.kernel.memory.user, size))));
        });
        calls.add(create + 1, [](Call& call, u32 id) {
            const auto container = call.find<Container>(id);
            require(container->used == 0, EBUSY);
            call.kernel.objects.remove(*container);
        });
    }
    calls.add(343, [](Call& call, u32 result, u32 id) { get_size(call, *call.find<Container>(id), result); });

    calls.add(330, reserve_addresses);
    calls.add(331, [](Call& call, u32 start) { call.kernel.memory.release(start); });
    calls.add(332, [](Call& call, u64 /*key*/, u64 size, u64 flags, Out<u32> id) {
        id.put(allocate_shared(call, call.kernel.memory.user, size, flags));
    });
    calls.add("sys_mmapper_allocate_memory", [](Call& call, u32 size, u64 flags, Out<u32> id) {
        id.put(allocate_shared(call, call.kernel.memory.user, size, flags));
    });
    calls.add(362, [](Call& call, u64 /*key*/, u64 size, u32 container, u64 flags, Out<u32> id) {
        id.put(allocate_shared(call, call.find<Container>(container), size, flags));
    });
    calls.add("sys_mmapper_allocate_memory_from_container",
              [](Call& call, u32 size, u32 container, u64 flags, Out<u32> id) {
                  id.put(allocate_shared(call, call.find<Container>(container), size, flags));
              });
    calls.add(329, "sys_mmapper_free_memory", [](Call& call, u32 id) {
        const auto memory = call.find<SharedMemory>(id);
        require(memory->views == 0, EBUSY);
        call.kernel.objects.remove(*memory);
    });
    calls.add(334, "sys_mmapper_map_memory", map_shared);
    calls.add(335, "sys_mmapper_unmap_memory", unmap_shared);
    calls.add(337, search_and_map);
}

} // namespace cellar::lv2
