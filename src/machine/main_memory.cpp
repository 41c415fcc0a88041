#include "machine/main_memory.h"

#include "machine/fault.h"

#include <atomic>
#include <mutex>

namespace cellar::machine {

Window& MainMemory::open_window() {
    if (!window_)
        window_ = std::make_unique<Window>();
    return *window_;
}

void MainMemory::map(u64 address, Mapping mapping) {
    if (mapping.size == 0 || address + mapping.size < address)
        refuse("cannot map {} bytes at {:#x}: give a range that is not empty and ends below 2^64", mapping.size,
               address);
    const std::lock_guard lock(mutex_);
    if (auto other = mappings_.lower_bound(address + mapping.size); other != mappings_.begin()) {
        --other;
        if (other->first + other->second.size > address)
            refuse(
                "cannot map {} bytes at {:#x}: they overlap the mapping at {:#x}; unmap it or choose another address",
                mapping.size, address, other->first);
    }
    mappings_.emplace(address, std::move(mapping));
}

std::span<u8> MainMemory::allocate(u64 address, u64 size) {
    std::shared_ptr<engine::Pages> pages;
    try {
        pages = std::make_shared<engine::Pages>(size);
    } catch (const std::bad_alloc&) {
        refuse("cannot allocate {} bytes of main memory: ask for at least one, and no more than the host has", size);
    }
    map(address, {.size = size, .readable = pages->data(), .writable = pages->data(), .owned = pages});
    return pages->bytes();
}

void MainMemory::unmap(u64 address) {
    const std::lock_guard lock(mutex_);
    if (!mappings_.erase(address))
        refuse("cannot unmap {:#x}: give the address at which a mapping starts", address);
}

MainMemory::Mappings::const_iterator MainMemory::find(u64 address) const {
    auto mapping = mappings_.upper_bound(address);
    if (mapping == mappings_.begin())
        return mappings_.end();
    --mapping;
    return address - mapping->first < mapping->second.size ? mapping : mappings_.end();
}

void MainMemory::throw_failure(u64 address, u64 size, bool writing) const {
    fault(SIGSEGV, "{}", window_->explain_failure(address, size, writing));
}

void MainMemory::throw_unmapped(u64 address) const {
    if (window_)
        throw_failure(address, 1, false);
    if (mappings_.empty())
        fault(SIGSEGV,
              "address {:#x} is not mapped, for there is no main memory. Give the program some, as with --memory",
              address);
    auto nearest = mappings_.upper_bound(address);
    if (nearest != mappings_.begin())
        --nearest;
    fault(
        SIGSEGV,
        "address {:#x} is not mapped; the nearest memory is {:#x} to {:#x}. Check the address and both of its halves, "
        "or give the program more memory",
        address, nearest->first, nearest->first + nearest->second.size - 1);
}

template <class Move>
void MainMemory::for_each_piece(u64 address, u64 size, bool writing, Move move) const {
    const std::shared_lock lock(mutex_);
    for (const bool checked : {false, true}) {
        for (u64 done = 0; done < size;) {
            const auto found = find(address + done);
            if (found == mappings_.end())
                throw_unmapped(address + done);
            const auto& [start, mapping] = *found;
            if (writing && !mapping.writable && !mapping.device)
                fault(SIGSEGV, "address {:#x} is read-only. Write somewhere else, or map it writable", address + done);
            const u64 offset = address + done - start;
            const u64 piece = std::min(size - done, mapping.size - offset);
            if (piece == size)
                return move(mapping, offset, 0, size);
            if (checked)
                move(mapping, offset, done, piece);
            done += piece;
        }
    }
}

void MainMemory::read(u64 address, std::span<u8> into) const {
    if (in_window(address))
        return window_->read(address, into) ? void() : throw_failure(address, into.size(), false);
    for_each_piece(address, into.size(), false, [into](const Mapping& mapping, u64 offset, u64 done, u64 size) {
        if (mapping.device)
            mapping.device->read(offset, into.subspan(done, size));
        else
            std::memmove(into.data() + done, mapping.readable + offset, size);
    });
}

void MainMemory::write(u64 address, std::span<const u8> from) const {
    if (in_window(address))
        return window_->write(address, from) ? void() : throw_failure(address, from.size(), true);
    for_each_piece(address, from.size(), true, [from](const Mapping& mapping, u64 offset, u64 done, u64 size) {
        if (mapping.device)
            mapping.device->write(offset, from.subspan(done, size));
        else
            std::memmove(mapping.writable + offset, from.data() + done, size);
    });
}

bool MainMemory::exchange(u64 address, std::span<const u8> expected, std::span<const u8> desired) const {
    if (in_window(address)) {
        const std::optional<bool> exchanged = window_->exchange(address, expected, desired);
        if (!exchanged)
            throw_failure(address, desired.size(), true);
        return *exchanged;
    }
    bool exchanged = true;
    for_each_piece(address, desired.size(), true, [&](const Mapping& mapping, u64 offset, u64 done, u64 size) {
        const std::span bytes = desired.subspan(done, size);
        if (mapping.device) {
            mapping.device->write(offset, bytes);
        } else if (u8* host = mapping.writable + offset;
                   size < sizeof(u64) || reinterpret_cast<uintptr_t>(host) % size) {
            std::memcpy(host, bytes.data(), size);
        } else {
            auto before = load_as<u64>(expected.data());
            exchanged = std::atomic_ref(*reinterpret_cast<u64*>(host))
                            .compare_exchange_strong(before, load_as<u64>(bytes.data()));
        }
    });
    return exchanged;
}

bool MainMemory::is_device(u64 address) const {
    const std::shared_lock lock(mutex_);
    const auto found = find(address);
    return found != mappings_.end() && found->second.device;
}

} // namespace cellar::machine
