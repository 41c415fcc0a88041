// A loan keeps a third copy, of what both sides last agreed on, so that an exchange carries only what one side has
// changed. Runs can then share an array with each other, and with the host, without undoing anybody's writes.
#include "synth/memory.h"

#include "machine/fault.h"

#include <sys/mman.h>

#include <algorithm>

namespace cellar::synth {

using machine::refuse;

namespace {

using cellar::ppu::page_size;

constexpr std::size_t piece_size = 1 << 14;

u64 whole_pages(u64 bytes) { return (std::max<u64>(bytes, 1) + page_size - 1) & -u64{page_size}; }

u64 size_of(const HostArray& array) {
    u64 bytes = array.item_size;
    for (const HostArray::Axis& axis : array.axes)
        if (__builtin_mul_overflow(bytes, axis.length, &bytes))
            return UINT64_MAX;
    return bytes;
}

/// With as few axes as will do, and at least one.
HostArray simplified(HostArray array) {
    std::vector<HostArray::Axis> axes{{1, static_cast<std::ptrdiff_t>(array.item_size)}};
    for (const HostArray::Axis& axis : array.axes) {
        if (axis.length == 1)
            continue;
        if (axes.back().length == 1 || axes.back().stride == axis.stride * static_cast<std::ptrdiff_t>(axis.length))
            axes.back() = {axes.back().length * axis.length, axis.stride};
        else
            axes.push_back(axis);
    }
    array.axes = std::move(axes);
    std::erase_if(array.swaps, [](const HostArray::Swap& swap) { return swap.size < 2; });
    return array;
}

template <class T>
void swap_all(std::span<u8> bytes, T (*reversed)(T)) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(T))
        store_as(&bytes[at], reversed(load_as<T>(&bytes[at])));
}

void swap_items(const HostArray& array, std::span<u8> items) {
    const std::size_t whole = array.swaps == std::vector<HostArray::Swap>{{0, array.item_size}} ? array.item_size : 0;
    if (whole == 2)
        swap_all<u16>(items, [](u16 x) { return __builtin_bswap16(x); });
    else if (whole == 4)
        swap_all<u32>(items, [](u32 x) { return __builtin_bswap32(x); });
    else if (whole == 8)
        swap_all<u64>(items, [](u64 x) { return __builtin_bswap64(x); });
    else
        for (const HostArray::Swap& swap : array.swaps)
            for (std::size_t at = swap.offset; at < items.size(); at += array.item_size)
                std::reverse(&items[at], &items[at] + swap.size);
}

/// Some items that lie at even steps in the host's memory.
struct Piece {
    const HostArray& array;
    u8* first;
    /// Where they are in the big-endian copy.
    std::size_t offset, size;

    void move(std::span<u8> items, bool to_host) const {
        const std::ptrdiff_t stride = array.axes.back().stride;
        const std::size_t run = stride == static_cast<std::ptrdiff_t>(array.item_size) ? size : array.item_size;
        u8* host = first;
        for (std::size_t at = 0; at < size; at += run, host += stride)
            to_host ? std::memcpy(host, &items[at], run) : std::memcpy(&items[at], host, run);
    }
    void read(std::vector<u8>& items) const {
        items.resize(size);
        move(items, false);
        swap_items(array, items);
    }
    void write(std::vector<u8>& items) const {
        swap_items(array, items);
        move(items, true);
    }
};

void for_each_piece(const HostArray& array, const auto& visit) {
    const HostArray::Axis inner = array.axes.back();
    const std::size_t bytes = size_of(array), most = std::max<std::size_t>(piece_size / array.item_size, 1);
    for (std::size_t item = 0; item * array.item_size < bytes;) {
        u8* first = array.data;
        std::size_t rest = item;
        for (auto axis = array.axes.rbegin(); axis != array.axes.rend(); rest /= axis->length, ++axis)
            first += static_cast<std::ptrdiff_t>(rest % axis->length) * axis->stride;
        const std::size_t count = std::min(inner.length - item % inner.length, most);
        visit(Piece{array, first, item * array.item_size, count * array.item_size});
        item += count;
    }
}

/// Carries the bytes of `from` that differ from those agreed. It writes every byte of `to`.
void blend(u8* __restrict to, u8* __restrict agreed, const u8* __restrict from, std::size_t size) {
    for (std::size_t n = 0; n < size; ++n) {
        const u8 changed = from[n] != agreed[n] ? 0xff : 0;
        to[n] = (from[n] & changed) | (to[n] & ~changed);
        agreed[n] = from[n];
    }
}

} // namespace

class Memory::Block : public Buffer {
public:
    Block(std::shared_ptr<Memory> owner, u64 size, std::optional<u32> place)
        : memory(std::move(owner)), size(size), placed(place), start(place ? *place : memory->take(size)),
          born(++memory->clock_) {}
    ~Block() override { memory->retire(*this); }

    u32 address() const override { return start; }
    std::span<u8> bytes() const override { return {memory->window.space.memory + start, size}; }

    const std::shared_ptr<Memory> memory;
    const u64 size;
    const bool placed;
    const u32 start;
    const u64 born;
};

class Memory::Loan final : public Block {
public:
    Loan(std::shared_ptr<Memory> memory, HostArray lent, std::shared_ptr<void> owner, std::optional<u32> place)
        : Block(std::move(memory), size_of(lent), place), array(std::move(lent)), owner_(std::move(owner)),
          agreed_(size) {
        if (placed)
            std::ranges::fill(bytes(), 0);
    }

    const HostArray array;

    void import_changes(bool alone) override {
        const std::lock_guard lock(mutex_);
        // An earlier run may have stored the whole of the last vector.
        if (alone && !placed)
            std::memset(bytes().data() + size, 0, -size % sizeof(Quadword));
        for_each_piece(array, [&](const Piece& piece) {
            piece.read(items_);
            u8 *guest = &bytes()[piece.offset], *agreed = &agreed_[piece.offset];
            if (std::memcmp(items_.data(), agreed, piece.size) == 0)
                return;
            if (alone)
                return blend(guest, agreed, items_.data(), piece.size);
            for (std::size_t n = 0; n < piece.size; ++n)
                if (items_[n] != agreed[n])
                    guest[n] = agreed[n] = items_[n];
        });
    }

    void export_changes() override {
        const std::lock_guard lock(mutex_);
        if (!array.writable && !std::ranges::equal(bytes(), agreed_)) {
            const auto changed = std::ranges::mismatch(bytes(), agreed_).in1 - bytes().begin();
            std::ranges::copy(agreed_, bytes().begin());
            machine::fault(SIGSEGV, "the program wrote to byte {} of the read-only array at {:#x}. Lend a writable one",
                           changed, start);
        }
        for_each_piece(array, [&](const Piece& piece) {
            u8 *guest = &bytes()[piece.offset], *agreed = &agreed_[piece.offset];
            if (!array.writable || std::memcmp(guest, agreed, piece.size) == 0)
                return;
            piece.read(items_);
            blend(items_.data(), agreed, guest, piece.size);
            piece.write(items_);
        });
    }

private:
    const std::shared_ptr<void> owner_;
    std::mutex mutex_;
    std::vector<u8> agreed_, items_;
};

Memory::Memory(machine::Window& window)
    : window(window), free_{{Processor::first_address, cellar::ppu::device_base - Processor::first_address}} {}

void Memory::map(u32 address, u32 bytes) {
    if (const int cause = window.map(address, bytes, machine::page::readable | machine::page::writable))
        refuse("cannot map {} bytes of main memory: {}. Free some buffers, or raise vm.max_map_count", bytes,
               std::generic_category().message(cause));
}

u32 Memory::take(u64 bytes) {
    const std::lock_guard lock(mutex_);
    const u64 needed = whole_pages(std::min<u64>(bytes, UINT32_MAX)) + page_size;
    const auto found = std::ranges::find_if(free_, [&](const auto& range) { return range.second >= needed; });
    if (found == free_.end())
        refuse("main memory has no room for {} bytes: it holds just under 2 GiB. Free some buffers, or work in parts",
               bytes);
    const auto [address, size] = *found;
    map(address, needed - page_size);
    free_.erase(found);
    if (size > needed)
        free_[address + needed] = size - needed;
    return address;
}

void Memory::give_back(u32 address, u64 bytes) {
    const std::lock_guard lock(mutex_);
    free(address, bytes);
}

void Memory::free(u32 address, u64 bytes) {
    u32 size = whole_pages(bytes) + page_size;
    if (tickets_.empty())
        window.unmap(address, size);
    else
        madvise(window.space.memory + address, size, MADV_DONTNEED), stale_ = true;
    if (const auto after = free_.extract(address + size))
        size += after.mapped();
    const auto range = free_.emplace(address, size).first;
    if (const auto before = range == free_.begin() ? range : std::prev(range);
        before->first + before->second == address) {
        before->second += size;
        free_.erase(range);
    }
}

bool Memory::in_use(const Retired& retired) const {
    return std::ranges::any_of(tickets_, [&](u64 ticket) { return ticket > retired.born && ticket < retired.died; });
}

void Memory::retire(const Block& block) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = blocks_.find(block.start); entry != blocks_.end() && entry->second.expired())
        blocks_.erase(entry);
    if (block.placed)
        return;
    if (const Retired retired{block.start, block.size, block.born, ++clock_}; in_use(retired))
        retired_.push_back(retired);
    else
        free(block.start, block.size);
}

u64 Memory::begin_run() {
    const std::lock_guard lock(mutex_);
    return tickets_.emplace_back(++clock_);
}

void Memory::end_run(u64 ticket) {
    const std::lock_guard lock(mutex_);
    std::erase(tickets_, ticket);
    std::erase_if(retired_, [&](const Retired& retired) {
        const bool done = !in_use(retired);
        if (done)
            free(retired.address, retired.bytes);
        return done;
    });
    if (tickets_.empty() && std::exchange(stale_, false))
        for (const auto& [address, size] : free_)
            window.unmap(address, size);
}

std::shared_ptr<Buffer> Memory::allocate(const std::shared_ptr<Memory>& self, std::size_t bytes) {
    const std::lock_guard lock(self->mutex_);
    auto block = std::make_shared<Block>(self, bytes, std::nullopt);
    self->blocks_[block->start] = block;
    return block;
}

std::shared_ptr<Buffer> Memory::lend(const std::shared_ptr<Memory>& self, const HostArray& array,
                                     std::shared_ptr<void> owner, std::optional<u32> address) {
    if (array.item_size == 0 || std::ranges::any_of(array.swaps, [&](const HostArray::Swap& swap) {
            return swap.offset + swap.size > array.item_size;
        }))
        refuse("an array's items must have a size, and hold the bytes that are to be swapped");
    HostArray lent = simplified(array);
    // Destroying a loan lets go of its owner, which may wait for a lock of the host's, so these outlast our own.
    std::vector<std::shared_ptr<Loan>> others;
    std::shared_ptr<Loan> loan;
    {
        const std::lock_guard lock(self->mutex_);
        for (auto [entry, end] = self->loans_.equal_range(lent.data); entry != end; ++entry)
            if (const auto& other = others.emplace_back(entry->second.lock());
                other && other->array == lent && address.value_or(other->start) == other->start)
                return other;
        if (self->loans_.size() > 2 * self->blocks_.size())
            std::erase_if(self->loans_, [](const auto& entry) { return entry.second.expired(); });

        if (address) {
            if (size_of(lent) > Processor::first_address - std::min(*address, Processor::first_address))
                refuse("cannot lend an array at {:#x}: it must end below {:#x}", *address, Processor::first_address);
            // Neighbours may share these pages, so they are never unmapped.
            for (u32 page = *address & -page_size; page < *address + size_of(lent); page += page_size)
                if (!self->window.entry(page))
                    self->map(page, page_size);
        }
        loan = std::make_shared<Loan>(self, std::move(lent), std::move(owner), address);
        self->blocks_[loan->start] = loan;
        self->loans_.emplace(array.data, loan);
    }
    loan->import_changes(true);
    return loan;
}

std::shared_ptr<Buffer> Memory::find(u32 address) {
    std::shared_ptr<Block> block;
    const std::lock_guard lock(mutex_);
    if (auto found = blocks_.upper_bound(address); found != blocks_.begin())
        block = (--found)->second.lock();
    return block && address - block->start <= block->size ? block : nullptr;
}

void Memory::require_own(const Buffer& buffer) const {
    const auto* block = dynamic_cast<const Block*>(&buffer);
    if (!block || block->memory.get() != this)
        refuse("the buffer at {:#x} belongs to another processor. Run the code on that one", buffer.address());
}

} // namespace cellar::synth
