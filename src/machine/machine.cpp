#include <cellar/machine.h>

#include "machine/chip.h"
#include "machine/fault.h"
#include "machine/spu/element.h"

#include <algorithm>
#include <deque>

namespace cellar {

struct Machine::Parts : machine::Chip {
    using Chip::Chip;

    spu::Element& own(const Spe& spe) {
        const std::lock_guard lock(mutex);
        const auto found = std::ranges::find_if(spes, [&](const Spe& other) { return &other == &spe; });
        if (found == spes.end())
            machine::refuse("that SPE belongs to another machine: use one from this machine's add_spe");
        return *found;
    }

    std::mutex mutex;
    std::deque<spu::Element> spes;
};

Machine::Machine(const Options& options) : parts_(std::make_unique<Parts>(options)) {}

Machine::~Machine() { parts_->scheduler->shut_down(); }

Spe& Machine::add_spe() {
    const std::lock_guard lock(parts_->mutex);
    return parts_->spes.emplace_back(parts_->spes.size(), *parts_);
}

void Machine::map(std::uint64_t address, std::span<std::uint8_t> memory) {
    parts_->bus.memory.map(address, {.size = memory.size(), .readable = memory.data(), .writable = memory.data()});
}

void Machine::map_read_only(std::uint64_t address, std::span<const std::uint8_t> memory) {
    parts_->bus.memory.map(address, {.size = memory.size(), .readable = memory.data()});
}

std::span<std::uint8_t> Machine::allocate(std::uint64_t address, std::size_t size) {
    return parts_->bus.memory.allocate(address, size);
}

void Machine::map_spe(std::uint64_t address, Spe& spe) {
    parts_->bus.memory.map(address, {.size = spe_window::size, .device = &parts_->own(spe)});
}

void Machine::unmap(std::uint64_t address) { parts_->bus.memory.unmap(address); }

void Machine::start(Spe& spe) { parts_->scheduler->start(parts_->own(spe)); }

void Machine::wait() { parts_->scheduler->wait(); }

std::shared_ptr<void> Machine::expect_outside_caller() { return parts_->expect_outside_caller(); }

} // namespace cellar
