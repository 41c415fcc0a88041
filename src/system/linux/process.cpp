#include "system/linux/kernel.h"
#include "system/linux/loader.h"

#include <fmt/core.h>

namespace cellar::os {

Process::Process(Launch given)
    : launch(std::move(given)), chip(launch.options), memory(chip.bus.memory), kernel(std::make_unique<Kernel>(*this)) {
    load(*this);
    kernel->calls.emplace(wide());
}

Process::~Process() {
    chip.scheduler->shut_down();
    kernel->watcher.stop();
}

void Process::extend(u32 first_call, u64 count, std::unique_ptr<Extension> extension) {
    blocks_.push_back({first_call, count, std::move(extension)});
}

void Process::warn(const std::string& message) {
    const std::lock_guard lock(kernel->mutex);
    if (kernel->warnings.insert(message).second)
        std::fputs(fmt::format("cellar: {}\n", message).c_str(), stderr);
}

u64 Process::instructions() const {
    u64 total = kernel->threads.totals().instructions;
    for (const Block& block : blocks_)
        total += block.extension->instructions();
    return total;
}

i64 Process::serve(Thread& thread) {
    const u32 number = thread.core.state.gpr[0];
    for (const Block& block : blocks_)
        if (number - block.first < block.count)
            return block.extension->serve(thread, number - block.first);
    return kernel->calls->serve(thread, number);
}

} // namespace cellar::os
