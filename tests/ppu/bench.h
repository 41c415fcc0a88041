// One PPU thread with some memory and a device, and no operating system.
#pragma once

#include "engine/jit/library.h"
#include "engine/pages.h"
#include "engine/ppu/core.h"
#include "isa/ppu/table.h"

#include <sys/mman.h>

#include <map>

namespace cellar::test {

/// The word for an instruction, with these numbers for the operands that its text would show.
inline u32 encode(ppu::Op op, std::initializer_list<u32> operands = {}, bool recording = false) {
    const ppu::Row& row = ppu::row(op);
    u32 word = row.encoding.primary << 26 | row.encoding.value |
               (recording && (row.traits & ppu::records) ? (row.result() == 'v' ? 0x400 : 1) : 0);
    std::string letters;
    for (const char letter : row.dataflow)
        letters += letter == 'X'                    ? "AB"
                   : letter == 'e' || letter == 'k' ? std::string{letter, 'A'}
                                                    : std::string(!std::strchr("=$wO", letter), letter);
    const u32* next = operands.begin();
    for (const char letter : letters.substr(0, operands.size())) {
        // Each bit of the word gives one bit of a field, and the highest of a signed one all those above.
        for (int bit = 0; bit < 26; ++bit)
            if (const auto gives = static_cast<u32>(ppu::field(letter, 1U << bit)); *next & gives & -gives)
                word |= 1U << bit;
        ++next;
    }
    return word;
}

class Bench : ppu::Outside {
public:
    static constexpr u32 code = 0x100000, data = 0x200000, size = 0x100000;

    Bench(Engine engine, bool wide, HostLevel level = HostLevel::best)
        : options_{.engine = engine, .host_level = level, .cache = false, .eager_jit = true}, library_(options_),
          space_{.memory = window_.data(), .pages = &pages_[0], .wide = wide}, core{.space = &space_, .outside = this},
          executor_(ppu::make_executor(core, options_, library_)) {
        mprotect(window_.data(), window_.bytes().size(), PROT_NONE);
        mprotect(window_.data() + code, 2 * size, PROT_READ | PROT_WRITE);
        for (u32 address = code; address < data + size; address += ppu::page_size)
            pages_[address / ppu::page_size] = 1;
    }

    u8* at(u32 address) const { return window_.data() + address; }

    /// Adds an `sc` to end it.
    void load(std::span<const u32> words, u32 address = code) {
        for (const u32 word : words)
            store_big32(at(std::exchange(address, address + 4)), word);
        store_big32(at(address), encode(ppu::Op::sc));
        ++space_.code_changes;
    }

    ppu::Pause run(u64 from = code) {
        core.pc = from;
        for (core.pause = ppu::Pause::none; core.pause == ppu::Pause::none;)
            executor_->run(1 << 20, UINT64_MAX);
        return core.pause;
    }

private:
    bool read_device(u64 address, std::span<u8> into) noexcept override {
        for (u8& byte : into)
            byte = device[address++];
        return address <= ppu::window_size && address != 0;
    }
    bool write_device(u64 address, std::span<const u8> from) noexcept override {
        for (const u8 byte : from)
            device[address++] = byte;
        return address <= ppu::window_size && address != 0;
    }
    bool reserve(u64 address, std::span<u8> into) noexcept override {
        std::memcpy(into.data(), at(reserved_ = address), into.size());
        return true;
    }
    std::optional<bool> store_if_reserved(u64 address, std::span<const u8> from) noexcept override {
        if (std::exchange(reserved_, 0) != address)
            return false;
        std::ranges::copy(from, at(address));
        return true;
    }
    u64 time_base() noexcept override { return 0x1234567890; }

    Options options_;
    jit::Library library_;
    engine::Pages window_{ppu::window_size + ppu::page_size};
    engine::SparseArray<std::atomic<u8>> pages_{ppu::window_size / ppu::page_size};
    ppu::Space space_;
    u64 reserved_ = 0;

public:
    ppu::Core core;
    std::map<u64, u8> device;

private:
    std::unique_ptr<ppu::Executor> executor_;
};

} // namespace cellar::test
