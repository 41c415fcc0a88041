// ioctl. PowerPC numbers its requests and lays out termios in ways of its own.
#include "system/linux/kernel.h"

#include <asm/termbits.h>
#include <fmt/core.h>
#include <sys/ioctl.h>

namespace cellar::os {
namespace {

/// A flag or a field of a mode word, as masks.
struct Bits {
    u32 guest;
    u32 host;
};
// The flags that are left out have the same values on both.
constexpr Bits input_bits[] = {{0x200, IXON}, {0x400, IXOFF}, {0x1000, IUCLC}};
constexpr Bits output_bits[] = {{0x2, ONLCR},    {0x4, OLCUC},    {0x100, NLDLY},  {0xc00, TABDLY},
                                {0x3000, CRDLY}, {0x4000, FFDLY}, {0x8000, BSDLY}, {0x10000, VTDLY}};
constexpr Bits control_bits[] = {{0x300, CSIZE},   {0x400, CSTOPB}, {0x800, CREAD},  {0x1000, PARENB},
                                 {0x2000, PARODD}, {0x4000, HUPCL}, {0x8000, CLOCAL}};
constexpr Bits local_bits[] = {{0x1, ECHOKE},      {0x2, ECHOE},          {0x4, ECHOK},         {0x8, ECHO},
                               {0x10, ECHONL},     {0x20, ECHOPRT},       {0x40, ECHOCTL},      {0x80, ISIG},
                               {0x100, ICANON},    {0x400, IEXTEN},       {0x4000, XCASE},      {0x400000, TOSTOP},
                               {0x800000, FLUSHO}, {0x10000000, EXTPROC}, {0x20000000, PENDIN}, {0x80000000, NOFLSH}};
constexpr std::array<std::span<const Bits>, 4> mode_bits{input_bits, output_bits, control_bits, local_bits};
/// The host's index of each of the guest's control characters.
constexpr std::array characters{VINTR, VQUIT,   VERASE,   VKILL, VEOF,   VMIN,  VEOL,   VTIME,   VEOL2,
                                VSWTC, VWERASE, VREPRINT, VSUSP, VSTART, VSTOP, VLNEXT, VDISCARD};
constexpr u32 control_word = 2, line_offset = 35;
/// Speeds above 38,400 follow on from the others, where the host sets a distant bit.
constexpr u32 guest_speed = 0xff, slow_speeds = 15;

u32 translate(u32 word, std::span<const Bits> table, u32 Bits::* from, u32 Bits::* to) {
    u32 moved = 0, known = 0;
    for (const Bits& bits : table) {
        moved |= (word & bits.*from) >> std::countr_zero(bits.*from) << std::countr_zero(bits.*to);
        known |= bits.guest | bits.host;
    }
    return (word & ~known) | moved;
}

std::array<tcflag_t*, 4> words_of(termios2& mode) {
    return {&mode.c_iflag, &mode.c_oflag, &mode.c_cflag, &mode.c_lflag};
}

void get_mode(Thread& thread, int file, u64 address) {
    termios2 mode{};
    checked(ioctl(file, TCGETS2, &mode));
    const u32 speed = (mode.c_cflag & slow_speeds) + (mode.c_cflag & CBAUDEX ? slow_speeds : 0);
    mode.c_cflag &= ~(CBAUD | CIBAUD);
    Fields fields(thread, address);
    for (u32 n = 0; n < mode_bits.size(); ++n)
        fields.put<u32>(translate(*words_of(mode)[n], mode_bits[n], &Bits::host, &Bits::guest) |
                        (n == control_word ? speed : 0));
    for (const int index : characters)
        fields.put<u8>(mode.c_cc[index]);
    fields.at(line_offset).put<u8>(mode.c_line).put<u32>(mode.c_ispeed, mode.c_ospeed);
}

i64 set_mode(Thread& thread, int file, unsigned long request, u64 address) {
    termios2 mode{};
    Fields fields(thread, address);
    u32 speed = 0;
    for (u32 n = 0; n < mode_bits.size(); ++n) {
        u32 word = fields.take<u32>();
        if (n == control_word)
            speed = word & guest_speed, word &= ~(guest_speed | guest_speed << IBSHIFT);
        *words_of(mode)[n] = translate(word, mode_bits[n], &Bits::guest, &Bits::host);
    }
    mode.c_cflag |= speed > slow_speeds ? CBAUDEX | ((speed - slow_speeds) & slow_speeds) : speed;
    for (const int index : characters)
        mode.c_cc[index] = fields.take<u8>();
    mode.c_line = fields.at(line_offset).take<u8>();
    return from_host(ioctl(file, request, &mode));
}

/// What a request's argument is.
enum class Takes : u8 { number, int_in, int_out, size_in, size_out, mode_in, mode_out };

struct Request {
    u32 guest;
    unsigned long host;
    Takes takes;
};
constexpr Request requests[] = {
    {0x402c7413, TCGETS2, Takes::mode_out},    {0x802c7414, TCSETS, Takes::mode_in},
    {0x802c7415, TCSETSW, Takes::mode_in},     {0x802c7416, TCSETSF, Takes::mode_in},
    {0x40087468, TIOCGWINSZ, Takes::size_out}, {0x80087467, TIOCSWINSZ, Takes::size_in},
    {0x40047477, TIOCGPGRP, Takes::int_out},   {0x80047476, TIOCSPGRP, Takes::int_in},
    {0x4004667f, FIONREAD, Takes::int_out},    {0x8004667e, FIONBIO, Takes::int_in},
    {0x40047473, TIOCOUTQ, Takes::int_out},    {0x5429, TIOCGSID, Takes::int_out},
    {0x40045430, TIOCGPTN, Takes::int_out},    {0x80045431, TIOCSPTLCK, Takes::int_in},
    {0x2000741d, TCSBRK, Takes::number},       {0x2000741e, TCXONC, Takes::number},
    {0x2000741f, TCFLSH, Takes::number},       {0x20006601, FIOCLEX, Takes::number},
    {0x20006602, FIONCLEX, Takes::number},     {0x540e, TIOCSCTTY, Takes::number},
    {0x5422, TIOCNOTTY, Takes::number},
};

i64 control(Thread& thread, int file, u32 code, u64 argument) {
    const Request* request = std::ranges::find(requests, code, &Request::guest);
    if (request == std::end(requests)) {
        thread.process.warn(fmt::format("ioctl {:#x} is not supported, and fails with ENOTTY", code));
        return -ENOTTY;
    }
    Fields fields(thread, argument);
    int value = 0;
    winsize size{};
    switch (request->takes) {
    case Takes::number:
        return from_host(ioctl(file, request->host, argument));
    case Takes::int_in:
        value = fields.take<i32>();
        return from_host(ioctl(file, request->host, &value));
    case Takes::int_out:
        checked(ioctl(file, request->host, &value));
        fields.put<i32>(value);
        break;
    case Takes::size_in:
        size = {fields.take<u16>(), fields.take<u16>(), fields.take<u16>(), fields.take<u16>()};
        return from_host(ioctl(file, request->host, &size));
    case Takes::size_out:
        checked(ioctl(file, request->host, &size));
        fields.put<u16>(size.ws_row, size.ws_col, size.ws_xpixel, size.ws_ypixel);
        break;
    case Takes::mode_in:
        return set_mode(thread, file, request->host, argument);
    case Takes::mode_out:
        get_mode(thread, file, argument);
        break;
    }
    return 0;
}

} // namespace

void add_terminal_calls(Calls& calls) { calls.add("ioctl", control); }

} // namespace cellar::os
