#include "system/lv2.h"

#include "system/arguments.h"
#include "system/failure.h"
#include "system/print.h"

#include <fmt/core.h>

namespace cellar::system::lv2 {

void exit(Spe& spe, Stop& stop) {
    const auto status = spe.read_outbound_mailbox();
    if (!status)
        throw Error(fmt::format("stop {:#x} exits with the status in the outbound mailbox, which is empty; write the "
                                "status to channel 28 first",
                                stop.code));
    stop = {.reason = Stop::Reason::exited, .code = stop.code, .exit_status = static_cast<int>(*status & 0xff)};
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

} // namespace cellar::system::lv2
