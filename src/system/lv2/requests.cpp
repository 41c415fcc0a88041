#include "system/lv2/requests.h"

#include "system/arguments.h"
#include "system/failure.h"
#include "system/print.h"

#include <fmt/core.h>

namespace cellar::lv2 {

using namespace system;

std::uint32_t take_operand(Spe& spe, std::string_view request) {
    if (const std::optional<std::uint32_t> word = spe.read_outbound_mailbox())
        return *word;
    throw Error(fmt::format("{} in the outbound mailbox, which is empty; write that to channel 28 first", request));
}

void exit(Spe& spe, Stop& stop) {
    const std::uint32_t status = take_operand(spe, stop.code == group_exit ? "stop 0x101 exits with the status"
                                                                           : "stop 0x102 exits with the status");
    stop = {.reason = Stop::Reason::exited, .code = stop.code, .exit_status = static_cast<int>(status & 0xff)};
}

std::array<std::uint32_t, 2> serve_printf(Spe& spe, std::uint32_t address, OpenFile& output) {
    LocalStore memory(spe);
    try {
        const NextArgument next = quadwords_at(memory, address);
        const std::string format = memory.string(static_cast<std::uint32_t>(next(4)));
        const int length = print(memory, format, next, [&](std::string_view piece) { output.put(piece); });
        return {0, static_cast<std::uint32_t>(length)};
    } catch (const Failure&) {
        return {0, UINT32_MAX};
    } catch (const Error& error) {
        throw Error(fmt::format("in a call to spu_printf, {}", error.what()), error.exit_status());
    }
}

} // namespace cellar::lv2
