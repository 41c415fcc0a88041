#include "system/lv2/extension.h"

#include "system/linux/kernel.h"
#include "system/lv2/calls.h"
#include "system/lv2/loader.h"
#include "system/lv2/spus.h"

namespace cellar::lv2 {
namespace {

/// What a Linux program puts in r0. The number of a system call, or the id of a function, is in r11, and r12 points to
/// the function's name.
enum LinuxCall : u8 { system_call, library_function, wait_for_interrupt, confine_files, linux_call_count };
constexpr u32 first_linux_call = 0x3000;

class Lv2 final : public os::Extension {
public:
    explicit Lv2(os::Process& process) : process_(process) {}

    Kernel& kernel() {
        std::call_once(made_, [this] { calls_.emplace(), kernel_.emplace(process_); });
        return kernel_.value();
    }
    u64 instructions() const override { return kernel_ ? kernel_->spus->instructions() : 0; }

    i64 serve(os::Thread& thread, u32 number) override {
        const std::lock_guard lock(kernel().mutex);
        Call call{kernel(), thread, kernel().record_of(thread)};
        try {
            if (call.self.sleep)
                give_result(call, call.continue_sleep());
            else if (call.kernel.loaded)
                serve_console(call, *call.kernel.loaded);
            else
                serve_linux(call, number);
        } catch (const Failure& failure) {
            give_result(call, failure);
        }
        if (!thread.waiting())
            thread.keep_registers();
        return 0;
    }

private:
    void serve_system_call(Call& call) const {
        const Calls::Server* server = calls_.value().system_call(call.reg(11));
        if (!server)
            throw Error(explain_missing_call(call.reg(11)));
        (*server)(call);
    }

    void serve_console(Call& call, const Loaded& loaded) const {
        const u32 stub = (call.thread.core.pc - loaded.stubs) / 8;
        if (stub >= Loaded::first_import + loaded.imports.size())
            return serve_system_call(call);
        if (stub == Loaded::thread_returned)
            return end_thread(call, call.reg(3));
        if (stub == Loaded::callback_returned)
            return call.return_from_callback();
        if (stub == Loaded::await_interrupt)
            return await_interrupt(call);
        const Loaded::Import& import = loaded.imports[stub - Loaded::first_import];
        const Calls::Server* server = calls_.value().function(import.id);
        if (!server)
            throw Error(explain_missing_function(import.id, "", import.module));
        (*server)(call);
    }

    void serve_linux(Call& call, u32 number) const {
        if (number == system_call)
            return serve_system_call(call);
        if (number == wait_for_interrupt)
            return await_interrupt(call);
        if (number == confine_files) {
            if (!process_.kernel->folders)
                process_.kernel->folders.emplace(process_);
            return give_result(call, ok);
        }
        const Calls::Server* server = calls_.value().function(call.reg(11));
        if (!server)
            throw Error(explain_missing_function(call.reg(11), call.thread.memory.string(call.reg(12)), ""));
        (*server)(call);
    }

    os::Process& process_;
    std::once_flag made_;
    std::optional<Calls> calls_;
    std::optional<Kernel> kernel_;
};

} // namespace

void load(os::Thread& thread, const ppu::Executable& program) {
    auto lv2 = std::make_unique<Lv2>(thread.process);
    load_executable(lv2->kernel(), thread, program);
    thread.process.extend(0, ppu::window_size, std::move(lv2));
}

void install(os::Process& process) {
    process.extend(first_linux_call, linux_call_count, std::make_unique<Lv2>(process));
}

} // namespace cellar::lv2
