// PPU threads. A Linux program makes its own with pthreads, and tells lv2 only their priorities.
#include "system/linux/kernel.h"
#include "system/lv2/calls.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

using Role = PpuThread::Role;

/// A thread's variables follow an area of the system's, and r13 points a fixed way past their start.
constexpr u32 system_area = 0x30, local_storage_bias = 0x7000;
/// The room that a function may expect above its first stack pointer.
constexpr u32 first_frame = 0x70;
constexpr u32 lowest_priority = 3071;

const Loaded& console_only(const Call& call) {
    if (!call.kernel.loaded)
        throw Error("calls a function of liblv2 that runs the program's own code. Use PSL1GHT's name for it");
    return *call.kernel.loaded;
}

void discard(Kernel& kernel, const PpuThread& thread) {
    if (thread.stack)
        kernel.memory.free_stack(thread.stack);
    kernel.memory.free_block(thread.local_storage);
}

void create(Call& call, Out<u64> id, u32 entry, u64 argument, u32 priority, u32 stack_size, u64 flags) {
    const Loaded& loaded = console_only(call);
    require(priority <= lowest_priority);
    require((flags & 3) != 3, EPERM);
    call.thread.memory.load<u64>(entry);
    os::Threads& all = kernel_of(call.thread).threads;
    os::Thread& thread = all.add();
    PpuThread& record = call.kernel.record_of(thread);
    try {
        furnish_thread(call.kernel, record, stack_size);
    } catch (const Failure&) {
        discard(call.kernel, record);
        call.kernel.threads.erase(thread.id);
        all.end(thread);
        throw;
    }
    record.priority = static_cast<i32>(priority);
    record.role = static_cast<Role>(flags & 3);
    record.entry = entry;
    enter_thread(call.kernel, record, argument);
    if (record.role == Role::interrupt)
        thread.core.pc = loaded.address_of(Loaded::await_interrupt);
    id.put(thread.id);
    call.kernel.process.chip.scheduler->start(thread);
}

/// The program's functions for a thread's exit run first, from number `next`.
Untouched exit_after_functions(Call& call, u64 value, std::size_t next) {
    const std::vector<u32>& functions = console_only(call).at_thread_exit;
    if (next < functions.size())
        call.call_back(functions[next], [=](Call& again) { exit_after_functions(again, value, next + 1); });
    else
        end_thread(call, value);
    return {};
}

Status join(Call& call, u64 id, u32 result) {
    PpuThread& other = call.kernel.find_thread(id);
    require(&other != &call.self, EDEADLK);
    require(other.role == Role::joinable);
    other.role = Role::detached;
    const auto finish = [id, result](Call& again, Status) {
        const u64 value = again.self.bits;
        again.kernel.threads.erase(id);
        again.thread.memory.store(result, value);
        return ok;
    };
    if (other.exit_value) {
        call.self.bits = *other.exit_value;
        return finish(call, ok);
    }
    return call.sleep(
        other.joiner, 0,
        [number = other.thread->number] { return fmt::format("waits for PPE thread {} to end", number); }, finish);
}

void detach(Call& call, u64 id) {
    PpuThread& other = call.kernel.find_thread(id);
    require(other.joiner.empty(), EBUSY);
    require(other.role == Role::joinable);
    other.role = Role::detached;
    if (other.exit_value)
        call.kernel.threads.erase(id);
}

/// The control word is 0 at first and 1 when done. In between it has a value of Cellar's own.
Untouched once(Call& call, u32 control, u32 function) {
    constexpr u32 under_way = 0x52554e;
    console_only(call);
    const u32 state = call.thread.memory.load<u32>(control);
    if (state == under_way) {
        call.thread.wait({.describe = [] { return "waits for a function that is to run once"; }, .recheck = true});
    } else if (state == 0) {
        call.call_back(function, [control](Call& again) { again.thread.memory.store<u32>(control, 1); });
        call.thread.memory.store(control, under_way);
    }
    return {};
}

} // namespace

void furnish_thread(Kernel& kernel, PpuThread& thread, u64 stack_size) {
    const Loaded& loaded = kernel.loaded.value();
    require(stack_size < Memory::area_size, ENOMEM);
    thread.stack_size = os::whole_pages(std::max<u64>(stack_size, 1));
    thread.stack = kernel.memory.allocate_stack(thread.stack_size);

    // The variables themselves start on a cache line, which suits any alignment that they may ask for.
    constexpr u32 lead = machine::line_size;
    static_assert(system_area <= lead);
    thread.local_storage = kernel.memory.allocate_block(u64{lead} + loaded.local_storage_size, machine::line_size);
    require(thread.local_storage, ENOMEM);
    std::vector<u8> bytes(lead + loaded.local_storage_size);
    kernel.process.memory.read(loaded.local_storage, std::span(bytes).subspan(lead, loaded.local_storage_stored));
    kernel.process.memory.write(thread.local_storage, bytes);
    thread.thread->core.state.gpr[13] = thread.local_storage + lead + local_storage_bias;
    thread.thread->core.state.non_java = true;
}

void enter_thread(const Kernel& kernel, PpuThread& thread, u64 argument) {
    ppu::State& state = thread.thread->core.state;
    thread.thread->core.pc = kernel.process.memory.load<u32>(thread.entry) & ~3U;
    state.gpr[2] = kernel.process.memory.load<u32>(thread.entry + 4);
    state.gpr[1] = thread.stack + thread.stack_size - first_frame;
    state.gpr[3] = argument;
    state.lr = kernel.loaded.value().address_of(Loaded::thread_returned);
    thread.callbacks.clear();
}

void end_thread(Call& call, u64 value) {
    console_only(call);
    PpuThread& self = call.self;
    if (kernel_of(call.thread).threads.end(call.thread))
        throw os::Exit{0};
    discard(call.kernel, self);
    self.exit_value = value;
    if (PpuThread* joiner = self.joiner.first()) {
        joiner->bits = value;
        self.joiner.wake(*joiner);
    } else if (self.role != Role::joinable) {
        call.kernel.threads.erase(call.thread.id);
    }
}

void add_thread_calls(Calls& calls) {
    calls.add("sys_ppu_thread_create", create);
    calls.add("sys_ppu_thread_exit", [](Call& call, u64 value) { return exit_after_functions(call, value, 0); });
    calls.add(41, [](Call& call, u64 value) { return end_thread(call, value), Untouched{}; });
    calls.add("sys_ppu_thread_get_id", [](Call& call, Out<u64> id) { id.put(call.thread.id); });
    calls.add("sys_ppu_thread_once", once);
    // The loader has done it.
    calls.add("sys_initialize_tls", [](Call&) {});
    calls.add("sys_ppu_thread_register_atexit", [](Call& call, u32 function) {
        console_only(call);
        std::vector<u32>& functions = call.kernel.loaded.value().at_thread_exit;
        require(!std::ranges::count(functions, function), EPERM);
        require(functions.size() < 8, ENOMEM);
        functions.push_back(function);
    });
    calls.add("sys_ppu_thread_unregister_atexit", [](Call& call, u32 function) {
        require(call.kernel.loaded && std::erase(call.kernel.loaded->at_thread_exit, function), ESRCH);
    });

    calls.add(43, [](Call& call) { call.thread.note_failed_poll(); });
    calls.add(44, join);
    calls.add(45, detach);
    calls.add(46, [](Call& call, Out<u32> joinable) {
        joinable.put(call.self.role == Role::joinable || !call.self.joiner.empty());
    });
    calls.add(47, [](Call& call, u64 id, u32 priority) {
        require(priority <= lowest_priority);
        call.kernel.find_thread(id).priority = static_cast<i32>(priority);
    });
    calls.add(48, [](Call& call, u64 id, Out<i32> priority) { priority.put(call.kernel.find_thread(id).priority); });
    calls.add(49, [](Call& call, u32 address) {
        os::Fields(call.thread, address).put<u32>(call.self.stack, call.self.stack_size);
    });
    calls.add(56, [](Call& call, u64 id, const Text& name) { call.kernel.find_thread(id).thread->name = name; });
}

} // namespace cellar::lv2
