#include "system/assisted_call.h"

#include <fmt/core.h>

#include <algorithm>

namespace cellar::system {
namespace {

enum StopCode : std::uint32_t { c99_call = 0x2100, posix_call = 0x2101, linux_call = 0x2104, heap_call = 0x2105 };

void serve(std::span<const Service> services, std::string_view family, unsigned opcode, Call call) {
    const auto service = std::ranges::find(services, opcode, &Service::opcode);
    if (service == services.end())
        throw Error(fmt::format("there is no {} call with opcode {}; the word after the stop must hold opcode << 24 | "
                                "the address of the arguments",
                                family, opcode));
    try {
        // A call that could not be answered must have no effect.
        call.memory.bytes(call.arguments, 16);
        Result result = service->on_failure;
        try {
            if (!service->run)
                throw Failure{ENOSYS};
            result = service->run(call);
        } catch (const Failure& failure) {
            call.error = failure.code;
        }
        call.memory.write_words(call.arguments, {static_cast<std::uint32_t>(result), call.second_word, 0,
                                                 static_cast<std::uint32_t>(call.error)});
    } catch (const Error& error) {
        throw Error(fmt::format("in a call to {}, {}", service->name, error.what()), error.exit_status());
    }
}

} // namespace

bool serve_assisted_call(Spe& spe, Files& files, std::uint32_t stop_code) {
    if (stop_code == heap_call)
        throw Error("malloc_ea and its kin need the heap of a PowerPC program; give this one main memory with --memory "
                    "instead");
    if (stop_code != c99_call && stop_code != posix_call && stop_code != linux_call)
        return false;

    LocalStore memory(spe);
    const std::uint32_t word = memory.word(spe.pc());
    const Call call{memory, files, word & 0xffffff};
    if (stop_code == c99_call)
        serve(c99_services(), "C99", word >> 24, call);
    else if (stop_code == posix_call)
        serve(posix_services(), "POSIX", word >> 24, call);
    else // A raw system call takes host pointers. Its block starts with the number, which the result replaces.
        memory.write_integer(word, 8, -ENOSYS);
    spe.set_pc((spe.pc() + 4) % local_store_size);
    return true;
}

} // namespace cellar::system
