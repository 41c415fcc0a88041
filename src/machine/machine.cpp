#include <cellar/machine.h>

#include "engine/jit/library.h"
#include "machine/fault.h"
#include "machine/spu/element.h"

#include <algorithm>
#include <deque>

namespace cellar {

struct Machine::Parts {
    explicit Parts(const Options& given)
        : options(given), library(options),
          scheduler(std::make_shared<machine::Scheduler>(given.threads, given.cycles)) {}

    spu::Element& own(const Spe& spe) {
        const std::lock_guard lock(mutex);
        const auto found = std::ranges::find_if(spes, [&](const Spe& other) { return &other == &spe; });
        if (found == spes.end())
            machine::refuse("that SPE belongs to another machine: use one from this machine's add_spe");
        return *found;
    }

    const Options options;
    machine::Bus bus;
    jit::Library library;
    /// Shared with the results of expect_outside_caller, which may outlive the machine.
    std::shared_ptr<machine::Scheduler> scheduler;
    std::mutex mutex;
    std::deque<spu::Element> spes;
};

Machine::Machine(const Options& options) {
    if (!host_supports(options.host_level))
        machine::refuse("this computer cannot run code of that host level: choose a lower one, or leave it unset");
    parts_ = std::make_unique<Parts>(options);
}

Machine::~Machine() { parts_->scheduler->shut_down(); }

Spe& Machine::add_spe() {
    const std::lock_guard lock(parts_->mutex);
    return parts_->spes.emplace_back(
        parts_->spes.size(), spu::Surroundings{parts_->options, parts_->bus, *parts_->scheduler, parts_->library});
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

std::shared_ptr<void> Machine::expect_outside_caller() {
    parts_->scheduler->count_outside_callers(1);
    return {parts_->scheduler.get(), [scheduler = parts_->scheduler](void*) { scheduler->count_outside_callers(-1); }};
}

} // namespace cellar
