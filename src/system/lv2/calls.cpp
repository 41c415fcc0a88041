#include "system/lv2/calls.h"

#include "system/printable.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/SHA1.h>

namespace cellar::lv2 {
namespace {

constexpr const char* scope = "which Cellar does not provide. It has the kernel's processes, threads, synchronisation, "
                              "events, memory, time, files, TTY and SPUs; leave other calls out of the build for it";

struct Family {
    unsigned first;
    unsigned last;
    const char* prefix;
};

constexpr auto families = std::to_array<Family>({
    {1, 31, "process"},         {41, 58, "ppu_thread"},    {60, 69, "trace"},      {80, 89, "interrupt"},
    {95, 99, "lwmutex"},        {111, 117, "lwcond"},      {143, 149, "time"},     {150, 199, "spu"},
    {230, 240, "isolated_spu"}, {244, 260, "spu"},         {300, 313, "vm"},       {324, 362, "memory"},
    {367, 370, "uart"},         {372, 376, "game"},        {377, 412, "sm"},       {450, 458, "overlay"},
    {460, 499, "prx"},          {500, 514, "hid_manager"}, {516, 525, "config"},   {530, 576, "usbd"},
    {600, 623, "storage"},      {624, 631, "io"},          {650, 659, "rsxaudio"}, {666, 677, "rsx"},
    {700, 726, "net"},          {800, 847, "fs"},          {860, 880, "ss"},       {880, 999, "dbg"},
});

/// An executable keeps only hashes. These are the functions by which programs usually first reach a module.
constexpr const char* first_functions =
    "_cellGcmInitBody cellGcmGetConfiguration cellVideoOutGetState cellVideoOutGetResolution cellVideoOutConfigure "
    "cellVideoOutGetResolutionAvailability cellRescInit cellAudioInit cellAudioOutGetSoundAvailability cellPadInit "
    "cellPadGetInfo cellPadGetInfo2 cellPadGetData cellKbInit cellMouseInit cellSpursInitialize "
    "cellSpursInitializeWithAttribute cellSpursInitializeWithAttribute2 _cellSpursAttributeInitialize "
    "cellSysutilGetSystemParamInt cellGameBootCheck cellMsgDialogOpen2 cellNetCtlInit sys_net_initialize_network_ex "
    "cellFontInitializeWithRevision cellPngDecCreate cellJpgDecCreate cellSyncMutexInitialize cellFsAioInit "
    "sys_prx_load_module sys_prx_start_module sys_dbg_initialize_ppu_exception_handler";

} // namespace

void give_result(const Call& call, Status status) {
    if (!call.thread.waiting())
        call.reg(3) = static_cast<i32>(code_of(status));
}

u32 id_of_function(std::string_view name) {
    llvm::SHA1 hash;
    hash.update(name);
    hash.update("\x67\x59\x65\x99\x04\x25\x04\x90\x56\x64\x27\x49\x94\x89\x74\x1a");
    return llvm::support::endian::read32le(hash.final().data());
}

Calls::Calls() {
    for (const auto add_some : {add_process_calls, add_thread_calls, add_mutex_calls, add_lock_calls, add_event_calls,
                                add_time_calls, add_memory_calls, add_heap_calls, add_string_calls, add_file_calls,
                                add_image_calls, add_group_calls, add_spu_thread_calls, add_raw_spu_calls})
        add_some(*this);
}

void Calls::add_functions(std::string_view names, const Server& server) {
    for (const llvm::StringRef name : llvm::split(names, ' '))
        functions_[id_of_function(name)] = server;
}

const Calls::Server* Calls::system_call(u64 number) const {
    const auto found = system_calls_.find(number);
    return found == system_calls_.end() ? nullptr : &found->second;
}

const Calls::Server* Calls::function(u32 id) const {
    const auto found = functions_.find(id);
    return found == functions_.end() ? nullptr : &found->second;
}

std::string explain_missing_call(u64 number) {
    const auto* family =
        std::ranges::find_if(families, [&](const Family& each) { return each.first <= number && number <= each.last; });
    return fmt::format("makes lv2's system call {}{}, {}", number,
                       family == families.end() ? "" : fmt::format(" (one of sys_{}_*)", family->prefix), scope);
}

std::string explain_missing_function(u32 id, std::string name, std::string_view module) {
    for (const llvm::StringRef known : llvm::split(first_functions, ' '))
        if (name.empty() && id_of_function(known) == id)
            name = known;
    if (name.empty())
        name = fmt::format("function {:#010x}", id);
    return system::printable(
        fmt::format("calls {} of the firmware{}{}, {}", name, module.empty() ? "" : "'s module ", module, scope));
}

} // namespace cellar::lv2
