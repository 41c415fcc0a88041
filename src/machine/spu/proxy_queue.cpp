#include "machine/spu/proxy_queue.h"

namespace cellar::spu {
namespace {

enum Register : u32 {
    local_address = ProxyQueue::first_register + 4,
    address_high = local_address + 4,
    address_low = address_high + 4,
    size_and_tag = address_low + 4,
    command = size_and_tag + 4,
    queue_status = ProxyQueue::first_register + 0x104,
    query_type = ProxyQueue::first_register + 0x204,
    query_mask = ProxyQueue::first_register + 0x21c,
    tag_status = ProxyQueue::first_register + 0x22c,
};

enum CommandStatus : u32 { queued = 0, out_of_sequence = 1, no_room = 2 };
enum QueryType : u32 { any_tag = 1, all_tags = 2 };
constexpr u32 queue_is_empty = 1U << 31;

} // namespace

u32 ProxyQueue::enqueue() {
    if (!command_written_ || !address_written_)
        return out_of_sequence;
    command_written_ = address_written_ = false;
    if (queue_.size() == depth)
        return no_room;
    queue_.push_back(next_);
    empty_ = false;
    return queued;
}

u32 ProxyQueue::complete_tags() const {
    u32 complete = query_mask_;
    for (const Dma& dma : queue_)
        complete &= ~(1U << dma.tag);
    return complete;
}

bool ProxyQueue::take_query() {
    const std::lock_guard lock(mutex_);
    if (query_type_ == any_tag ? complete_tags() == 0 : query_type_ != all_tags || complete_tags() != query_mask_)
        return false;
    query_type_ = 0;
    return true;
}

std::optional<u32> ProxyQueue::read(u32 offset) {
    const std::lock_guard lock(mutex_);
    switch (offset) {
    case local_address:
        return next_.local_address;
    case address_high:
        return next_.address >> 32;
    case address_low:
        return static_cast<u32>(next_.address);
    case size_and_tag:
        return next_.size << 16 | next_.tag;
    case command:
        return enqueue();
    case queue_status:
        return queue_.empty() ? queue_is_empty | depth : depth - queue_.size();
    case query_type:
        return query_type_;
    case query_mask:
        return query_mask_;
    case tag_status:
        return complete_tags();
    default:
        return std::nullopt;
    }
}

bool ProxyQueue::write(u32 offset, u32 word) {
    const std::lock_guard lock(mutex_);
    switch (offset) {
    case local_address:
        // This starts a command, for which the high half of the address is optional.
        next_.local_address = word % local_store_size;
        next_.address &= UINT32_MAX;
        address_written_ = true;
        return true;
    case address_high:
        next_.address = u64{word} << 32 | static_cast<u32>(next_.address);
        return true;
    case address_low:
        next_.address = (next_.address & ~u64{UINT32_MAX}) | word;
        return true;
    case size_and_tag:
        next_.size = word >> 16;
        next_.tag = word % 32;
        return true;
    case command:
        next_.command = word & 0xffff;
        command_written_ = true;
        return true;
    case query_type:
        query_type_ = word & 3;
        return true;
    case query_mask:
        query_mask_ = word;
        return true;
    default:
        return false;
    }
}

bool ProxyQueue::drain(const std::function<void(const Dma&)>& run) {
    if (empty_)
        return false;
    const std::lock_guard draining(drain_mutex_);
    for (std::unique_lock lock(mutex_); !queue_.empty();) {
        const Dma dma = queue_.front();
        lock.unlock();
        run(dma);
        lock.lock();
        queue_.pop_front();
        empty_ = queue_.empty();
    }
    return true;
}

} // namespace cellar::spu
