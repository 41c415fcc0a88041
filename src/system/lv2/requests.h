// What an SPU thread asks of the PS3's kernel, lv2. It puts an operand in the outbound mailbox, then either runs a
// `stop` or writes a request to the interrupt mailbox.
#pragma once

#include "system/open_file.h"

#include <cellar/spe.h>

namespace cellar::lv2 {

enum StopCode : std::uint32_t {
    yield = 0x100,
    group_exit = 0x101,
    thread_exit = 0x102,
    receive_event = 0x110,
    try_receive_event = 0x111
};

/// The request behind spu_printf: send an event to port 1.
inline constexpr std::uint32_t printf_request = 1 << 24;

/// What the thread has left in the outbound mailbox for that request. Throws Error if nothing.
std::uint32_t take_operand(Spe& spe, std::string_view request);

/// Turns the `stop` of a thread's or a group's exit into that exit.
void exit(Spe& spe, Stop& stop);

/// Prints the format and arguments that lie at an address, a quadword each. Returns the words for the inbound mailbox:
/// the kernel's status, then printf's result.
std::array<std::uint32_t, 2> serve_printf(Spe& spe, std::uint32_t address, system::OpenFile& output);

} // namespace cellar::lv2
