// The process, its terminal, and the few firmware calls that a program without a screen makes for form's sake.
#include "system/linux/kernel.h"
#include "system/lv2/calls.h"

#include <sys/random.h>

namespace cellar::lv2 {
namespace {

void exit_process(Call& call, i32 status) {
    if (!call.kernel.loaded)
        call.kernel.process.warn(
            "the program exits through lv2, so what the C library has buffered is lost. Call exit");
    throw os::Exit{status & 0xff};
}

void exit_and_spawn(Call& call, const Text& path, u32 arguments) {
    os::Launch launch = call.kernel.process.launch;
    launch.program = kernel_of(call.thread).folders.value().resolve(AT_FDCWD, path);
    launch.arguments = {path};
    for (u32 text = 0; arguments && (text = call.thread.memory.load<u32>(arguments)); arguments += 4)
        launch.arguments.push_back(call.thread.memory.string(text));
    replace_program(call.thread, std::move(launch));
}

/// Linux's own call knows how to wait.
Status use_terminal(const Call& call, const char* action, u64 descriptor, u32 buffer, u32 size, u32 result) {
    const i64 moved = kernel_of(call.thread).calls.value().serve(call.thread, action, {descriptor, buffer, size});
    if (result && !call.thread.waiting())
        call.thread.memory.store<u32>(result, std::max<i64>(moved, 0));
    return {moved < 0 ? static_cast<int>(-moved) : 0};
}

/// There are 16 channels. 1 is the C library's stderr.
Status write_terminal(Call& call, u32 channel, u32 buffer, u32 size, u32 result) {
    require(channel < 16);
    return use_terminal(call, "write", channel == 1 ? STDERR_FILENO : STDOUT_FILENO, buffer, size, result);
}

Status read_terminal(Call& call, u32 channel, u32 buffer, u32 size, u32 result) {
    require(channel < 16);
    return use_terminal(call, "read", STDIN_FILENO, buffer, size, result);
}

void get_random(Call& call, u32 address, u64 size) {
    std::array<u8, 4096> bytes{};
    require(size <= bytes.size());
    system::checked(getrandom(bytes.data(), size, 0));
    call.thread.memory.write(address, std::span(bytes).first(size));
}

/// Of a program that has no PARAM.SFO.
void get_title(Call& call, u32 address) {
    os::Fields(call.thread, address).put_zeroes(64).at(0).put<u8>(1).at(16).put<u64>(4, 1);
}

} // namespace

void add_process_calls(Calls& calls) {
    calls.add(1, [](Call&) { return process_id; });
    calls.add(18, [](Call&) { return parent_id; });
    calls.add(31, [](Call&) { return parent_id; });
    calls.add(3, exit_process);
    calls.add(22, "sys_process_exit", exit_process);
    calls.add("sys_game_process_exitspawn sys_game_process_exitspawn2", exit_and_spawn);
    calls.add(12, [](Call& call, u32 kind, Out<u32> count) {
        require(kind <= UINT8_MAX);
        count.put(call.kernel.objects.count(kind));
    });
    calls.add(14, [](Call& call, u32 address) {
        require(call.thread.memory.window().entry(address) & machine::page::readable);
        require(!call.kernel.memory.is_stack(address), EPERM);
    });
    calls.add(25, [](Call& call, u32, Out<u32> version) {
        version.put(call.kernel.loaded ? call.kernel.loaded->sdk_version : UINT32_MAX);
    });
    calls.add(30, "sys_process_get_paramsfo", get_title);
    calls.add("sys_process_is_stack", [](Call& call, u32 address) { return call.kernel.memory.is_stack(address); });
    calls.add("sys_get_random_number", get_random);

    calls.add(402, read_terminal);
    calls.add(403, write_terminal);
    calls.add(398, "console_write",
              [](Call& call, u32 buffer, u32 size) { return write_terminal(call, 0, buffer, size, 0); });

    // These prepare for modules, debuggers and a system menu, none of which will ever act.
    calls.add("_sys_process_atexitspawn _sys_process_at_Exitspawn sys_prx_exitspawn_with_level "
              "sys_prx_register_library sys_prx_unregister_library cellSysmoduleInitialize cellSysmoduleFinalize "
              "cellSysmoduleLoadModule cellSysmoduleUnloadModule cellSysmoduleIsLoaded cellSysmoduleSetMemcontainer "
              "cellSysutilRegisterCallback cellSysutilUnregisterCallback",
              [](Call&) {});
    calls.add("cellSysutilCheckCallback", [](Call& call) { call.thread.note_failed_poll(); });
    // The C library's abort tells a debugger.
    calls.add(988, [](Call&) {});
}

} // namespace cellar::lv2
