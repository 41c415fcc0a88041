// liblv2's allocators: its own malloc, heaps that can be deleted whole, and pools of equal blocks.
#include "system/lv2/calls.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

struct Heap : Object {
    static constexpr Kind kind = Kind::heap;
    std::set<u32> blocks;
};

struct Pool : Object {
    static constexpr Kind kind = Kind::pool;
    u32 start = 0;
    u32 size = 0;
    std::vector<u32> free_blocks;
    os::Waiters waiters;
};

u32 allocate(Call& call, u32 alignment, u32 size) {
    return std::has_single_bit(alignment) ? call.kernel.memory.allocate_block(size, alignment) : 0;
}

u32 allocate_in_heap(Call& call, u32 id, u32 alignment, u32 size) {
    if (!call.kernel.objects.contains(id))
        return 0;
    const auto heap = call.find<Heap>(id);
    const u32 address = allocate(call, alignment, size);
    if (address)
        heap->blocks.insert(address);
    return address;
}

void create_pool(Call& call, Out<u32> id, u32 start, u32 size, u32 block_size, u32 alignment) {
    alignment = std::max(alignment, 4U);
    require(block_size && block_size <= size && std::has_single_bit(alignment) && start % 8 == 0);
    call.thread.memory.for_writing(start, size);
    const auto pool = std::make_shared<Pool>();
    pool->start = start;
    pool->size = size;
    const auto aligned = [&](u64 address) { return (address + alignment - 1) & -u64{alignment}; };
    for (u64 block = aligned(start); block + block_size <= u64{start} + size; block = aligned(block + block_size))
        pool->free_blocks.push_back(block);
    id.put(call.kernel.objects.add(pool));
}

u32 take_block(Call& call, u32 id) {
    std::vector<u32>& blocks = call.find<Pool>(id)->free_blocks;
    if (blocks.empty())
        return 0;
    const u32 block = blocks.back();
    blocks.pop_back();
    return block;
}

Untouched await_block(Call& call, u32 id) {
    if (const u32 block = take_block(call, id)) {
        call.reg(3) = block;
    } else {
        call.find<Pool>(id)->waiters.add(call.thread);
        call.thread.wait({.describe = [id] { return fmt::format("waits for a block of the pool {:#x}", id); }});
    }
    return {};
}

} // namespace

void add_heap_calls(Calls& calls) {
    calls.add("_sys_malloc", [](Call& call, u32 size) { return allocate(call, 1, size); });
    calls.add("_sys_memalign", allocate);
    calls.add("_sys_free",
              [](Call& call, u32 address) { require(!address || call.kernel.memory.free_block(address)); });

    calls.add("_sys_heap_create_heap", [](Call& call) { return call.kernel.objects.add(std::make_shared<Heap>()); });
    calls.add("_sys_heap_delete_heap", [](Call& call, u32 id) {
        const auto heap = call.find<Heap>(id);
        for (const u32 block : heap->blocks)
            call.kernel.memory.free_block(block);
        call.kernel.objects.remove(*heap);
    });
    calls.add("_sys_heap_malloc", [](Call& call, u32 id, u32 size) { return allocate_in_heap(call, id, 1, size); });
    calls.add("_sys_heap_memalign", allocate_in_heap);
    calls.add("_sys_heap_free", [](Call& call, u32 id, u32 address) {
        require(!address || (call.find<Heap>(id)->blocks.erase(address) && call.kernel.memory.free_block(address)));
    });

    calls.add("sys_mempool_create", create_pool);
    calls.add("sys_mempool_destroy", [](Call& call, u32 id) {
        const auto pool = call.find<Pool>(id);
        call.kernel.objects.remove(*pool);
        pool->waiters.wake();
    });
    calls.add("sys_mempool_try_allocate_block", take_block);
    calls.add("sys_mempool_allocate_block", await_block);
    calls.add("sys_mempool_free_block", [](Call& call, u32 id, u32 block) {
        const auto pool = call.find<Pool>(id);
        require(block - pool->start < pool->size);
        pool->free_blocks.push_back(block);
        pool->waiters.wake();
    });
    calls.add("sys_mempool_get_count", [](Call& call, u32 id) { return call.find<Pool>(id)->free_blocks.size(); });
}

} // namespace cellar::lv2
