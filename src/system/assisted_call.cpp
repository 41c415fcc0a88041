#include "system/assisted_call.h"

#include <fmt/core.h>

#include <algorithm>

namespace cellar::system {
namespace {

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

void serve_call(Spe& spe, Files& files, std::uint32_t stop_code, std::uint32_t word) {
    const Call call{LocalStore(spe), files, word & 0xffffff};
    if (stop_code == c99_call)
        serve(c99_services(), "C99", word >> 24, call);
    else
        serve(posix_services(), "POSIX", word >> 24, call);
}

bool serve_assisted_call(Spe& spe, Files& files, std::uint32_t stop_code) {
    if (stop_code == heap_call)
        throw Error("malloc_ea and its kin need the heap of a PowerPC program; give this one main memory with --memory "
                    "instead");
    if (stop_code != c99_call && stop_code != posix_call && stop_code != linux_call)
        return false;

    LocalStore memory(spe);
    const std::uint32_t word = memory.word(spe.pc());
    if (stop_code == linux_call) // It takes host pointers. Its block starts with the number, which the result replaces.
        memory.write_integer(word, 8, -ENOSYS);
    else
        serve_call(spe, files, stop_code, word);
    spe.set_pc((spe.pc() + 4) % local_store_size);
    return true;
}

} // namespace cellar::system
