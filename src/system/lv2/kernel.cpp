#include "system/lv2/kernel.h"

#include "system/linux/kernel.h"
#include "system/lv2/spus.h"
#include "system/lv2/timers.h"
#include "system/printable.h"

namespace cellar::lv2 {
namespace {

/// The ABI lets a function use this much below its stack pointer, and a caller leaves room for a callee's arguments.
constexpr u64 callback_frame = 288 + 112;

} // namespace

Kernel::Kernel(os::Process& owner) : process(owner), memory(owner.memory), spus(std::make_unique<Spus>(*this)) {}

Kernel::~Kernel() = default;

PpuThread& Kernel::record_of(os::Thread& thread) {
    const auto [found, is_new] = threads.try_emplace(thread.id, thread);
    if (is_new && !loaded)
        std::erase_if(threads, [](const auto& entry) { return entry.second.thread->ended(); });
    return found->second;
}

PpuThread& Kernel::find_thread(u64 id) {
    if (const auto found = threads.find(id); found != threads.end())
        return found->second;
    const std::shared_ptr<os::Thread> thread =
        id < INT32_MAX ? process.kernel->threads.find(static_cast<int>(id)) : nullptr;
    require(thread && !loaded, ESRCH);
    return threads.try_emplace(id, *thread).first->second;
}

std::string Call::name_at(u32 address) const {
    std::array<u8, 8> bytes;
    thread.memory.read(address, bytes);
    const std::string name(bytes.begin(), std::ranges::find(bytes, 0));
    return name.empty() ? name : " \"" + system::printable(name) + '"';
}

Status Call::sleep(SleepQueue& queue, u64 timeout, std::function<std::string()> describe,
                   PpuThread::Sequel sequel) const {
    queue.add(self);
    const i64 deadline = timeout ? after(thread.now(), timeout) : machine::never;
    self.sleep = {&queue, deadline, describe, std::move(sequel)};
    thread.wait({.describe = std::move(describe), .deadline = deadline, .on_signal = os::Wait::OnSignal::keep_waiting});
    return ok;
}

Status Call::continue_sleep() {
    PpuThread::Sleep& sleep = self.sleep.value();
    if (!sleep.result && thread.now() >= sleep.deadline)
        sleep.queue->wake(self, {ETIMEDOUT});
    if (!sleep.result) {
        thread.wait(
            {.describe = sleep.describe, .deadline = sleep.deadline, .on_signal = os::Wait::OnSignal::keep_waiting});
        return ok;
    }
    const Status result = *sleep.result;
    const PpuThread::Sequel sequel = std::move(sleep.sequel);
    self.sleep.reset();
    return sequel ? sequel(*this, result) : result;
}

void Call::jump(u32 descriptor) const {
    reg(2) = thread.memory.load<u32>(descriptor + 4);
    thread.core.pc = thread.memory.load<u32>(descriptor) & ~3U;
}

void Call::call_back(u32 descriptor, std::function<void(Call&)> sequel) const {
    const u64 table = reg(2), stack_pointer = reg(1);
    thread.memory.store(stack_pointer - callback_frame, stack_pointer);
    jump(descriptor);
    self.callbacks.push_back({stack_pointer, thread.core.state.lr, table, std::move(sequel)});
    reg(1) -= callback_frame;
    thread.core.state.lr = kernel.loaded.value().address_of(Loaded::callback_returned);
}

void Call::return_from_callback() {
    // A long jump may have left some behind.
    while (!self.callbacks.empty() && self.callbacks.back().stack_pointer < reg(1))
        self.callbacks.pop_back();
    if (self.callbacks.empty())
        throw Error("returns from a function that lv2 has not called. Look for a damaged stack");
    const PpuThread::Callback callback = std::move(self.callbacks.back());
    self.callbacks.pop_back();
    reg(1) = callback.stack_pointer;
    reg(2) = callback.table;
    thread.core.state.lr = callback.return_address;
    callback.sequel(*this);
}

} // namespace cellar::lv2
