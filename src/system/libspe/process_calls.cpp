#include "system/libspe/process_calls.h"

#include "system/assisted_call.h"

#include <fmt/core.h>

#include <algorithm>

namespace cellar::libspe {
namespace {

using system::c99_call;
using system::heap_call;
using system::LocalStore;
using system::posix_call;

struct Row {
    u32 stop_code;
    u32 opcode;
    libspe_task task;
    /// A letter for each argument: a doubleword, a word, an integer with a sign, text, or a pointer for the result.
    std::string_view arguments;
    /// Whether the result is a doubleword.
    bool wide;
    /// PowerPC's number for a system call.
    u32 number = 0;
};

constexpr Row rows[] = {
    {c99_call, 31, libspe_task_shell, "t", false},
    {posix_call, 8, libspe_task_system_call, "ii", false, 37},     // kill
    {posix_call, 11, libspe_task_system_call, "dwwwiw", true, 90}, // mmap
    {posix_call, 12, libspe_task_system_call, "dwww", true, 163},  // mremap
    {posix_call, 13, libspe_task_system_call, "dww", true, 144},   // msync
    {posix_call, 14, libspe_task_system_call, "dw", true, 91},     // munmap
    {posix_call, 21, libspe_task_shm_open, "tww", false},
    {posix_call, 22, libspe_task_shm_unlink, "t", false},
    {heap_call, 1, libspe_task_calloc, "dd", true},
    {heap_call, 2, libspe_task_free, "d", true},
    {heap_call, 3, libspe_task_malloc, "d", true},
    {heap_call, 4, libspe_task_realloc, "dd", true},
    {heap_call, 5, libspe_task_memalign, "pdd", false},
};

/// Its block holds the number and six arguments, a doubleword each. The result, or minus an errno, replaces the number.
Errand linux_errand(LocalStore memory, u32 block) {
    Errand errand{libspe_task_system_call};
    for (u64 at = block; u64 & argument : errand.arguments)
        argument = memory.integer(std::exchange(at, at + 8), 8);
    errand.then = [memory, block](const Errand::Answer& answer) mutable {
        memory.write_integer(block, 8, answer.result == -1 ? -answer.error : answer.result);
    };
    return errand;
}

Errand read_arguments(const Row& row, const LocalStore& memory, u32 at) {
    Errand errand{row.task, {row.number}};
    auto next = errand.arguments.begin() + (row.number != 0);
    for (const char letter : row.arguments) {
        const u32 word = memory.word(at);
        if (letter == 't' && word)
            errand.text = memory.string(word);
        if (letter == 'd')
            *next++ = memory.integer(at, 8);
        else if (letter == 'i')
            *next++ = static_cast<i32>(word);
        else if (letter == 'w' || row.task == libspe_task_shell)
            *next++ = word;
        at += 16;
    }
    if (errand.text.size() >= Errand::longest_text)
        throw Error(fmt::format("a command or name of {} bytes is too long to pass to the PPE. Keep it under {}",
                                errand.text.size(), Errand::longest_text));
    return errand;
}

} // namespace

std::optional<Errand> errand_for(Spe& spe, u32 stop_code, u32 word, unsigned pointer_size) {
    LocalStore memory(spe);
    if (stop_code == system::linux_call)
        return linux_errand(memory, word);
    const u32 opcode = word >> 24, arguments = word & 0xffffff;
    const auto* row =
        std::ranges::find_if(rows, [&](const Row& r) { return r.stop_code == stop_code && r.opcode == opcode; });
    if (row == std::end(rows) && stop_code != c99_call && stop_code != posix_call)
        throw Error(fmt::format("there is no call with the code {:#x} and opcode {}. Check the word after the stop",
                                stop_code, opcode));
    if (row == std::end(rows))
        return std::nullopt;

    Errand errand = read_arguments(*row, memory, arguments);
    errand.then = [=](const Errand::Answer& answer) mutable {
        u64 result = answer.result;
        if (row->task == libspe_task_memalign) {
            if (!answer.error)
                memory.write_integer(memory.word(arguments), pointer_size, result);
            result = answer.error;
        }
        memory.write_integer(arguments, 8, row->wide ? result : result << 32);
        memory.write_integer(arguments + 8, 8, static_cast<u32>(answer.error));
    };
    return errand;
}

} // namespace cellar::libspe
