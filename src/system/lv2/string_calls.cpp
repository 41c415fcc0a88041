// The pieces of a C library that liblv2 has: mem*, str* and printf.
#include "system/linux/fields.h"
#include "system/lv2/calls.h"
#include "system/print.h"

#include <strings.h>

#include <csignal>

namespace cellar::lv2 {
namespace {

/// The guest's memory for code that stands in for its own: a bad pointer is its fault, and not an error number.
class Strings final : public system::GuestMemory {
public:
    explicit Strings(const Call& call) : memory_(call.thread.memory) {}

    std::string bytes(u32 address, u32 size) const {
        check(address, size, false);
        std::string result(size, 0);
        memory_.read(address, {reinterpret_cast<u8*>(result.data()), size});
        return result;
    }
    /// Returns the address, as these functions do.
    u32 write(u32 address, std::string_view data) const {
        check(address, data.size(), true);
        memory_.write(address, {reinterpret_cast<const u8*>(data.data()), data.size()});
        return address;
    }
    u32 write_text(u32 address, const std::string& data) const {
        return write(address, {data.c_str(), data.size() + 1});
    }
    void check(u32 address, u64 size, bool writing) const {
        const machine::Window& window = memory_.window();
        if (address < ppu::device_base &&
            window.first_without(writing ? machine::page::writable : machine::page::readable, address, size))
            throw Error("calls liblv2, where " + window.explain_failure(address, size, writing), 128 + SIGSEGV);
    }

    u64 integer(u64 address, unsigned size) const override {
        u64 value = 0;
        for (const u8 byte : bytes(address, size))
            value = value << 8 | byte;
        return value;
    }
    void write_integer(u64 address, unsigned size, u64 value) override {
        const auto all = std::bit_cast<std::array<char, 8>>(os::big_endian(value));
        write(address, {all.end() - size, size});
    }
    std::string text(u32 address, std::size_t limit) const override { return until(address, 0, limit); }
    /// The bytes before the first with that value.
    std::string until(u32 address, char end, std::size_t limit) const {
        std::string result;
        for (std::size_t found = std::string::npos; found == std::string::npos && result.size() < limit;) {
            // An aligned piece never crosses into a page that the string does not reach.
            const u32 next = address + result.size();
            const std::string piece = bytes(next, std::min<u64>(64 - next % 64, limit - result.size()));
            result += piece.substr(0, found = piece.find(end));
        }
        return result;
    }

private:
    const os::AddressSpace& memory_;
};

/// Each variable argument has a doubleword: in a register up to r10 and then in the caller's frame, or in a list.
std::string format(const Call& call, unsigned format_register, bool listed) {
    constexpr u32 argument_area = 48;
    Strings strings(call);
    unsigned next = format_register + 1;
    const u32 list = listed ? call.reg(next) : 0;
    const auto argument = [&](unsigned size) {
        const unsigned place = next++;
        const u64 value = listed        ? strings.integer(list + 8 * (place - format_register - 1), 8)
                          : place <= 10 ? call.reg(place)
                                        : strings.integer(call.reg(1) + argument_area + u64{8} * (place - 3), 8);
        return size == 8 ? value : static_cast<u32>(value);
    };
    std::string text;
    system::print(strings, strings.string(call.reg(format_register)), argument,
                  [&](std::string_view piece) { text += piece; });
    return text;
}

void add_printers(Calls& calls, const std::string& prefix, bool listed) {
    calls.add(prefix + "printf", [listed](Call& call) {
        const std::string text = format(call, 3, listed);
        std::fwrite(text.data(), 1, text.size(), stdout);
        std::fflush(stdout);
        return text.size();
    });
    calls.add(prefix + "sprintf", [listed](Call& call, u32 to) {
        const std::string text = format(call, 4, listed);
        return Strings(call).write_text(to, text), text.size();
    });
    calls.add(prefix + "snprintf", [listed](Call& call, u32 to, u32 room) {
        const std::string text = format(call, 5, listed);
        if (room)
            Strings(call).write_text(to, text.substr(0, room - 1));
        return text.size();
    });
}

u32 address_in(u32 start, std::size_t found) { return found == std::string::npos ? 0 : start + found; }

u32 append(Call& call, u32 to, u32 from, u32 most) {
    const Strings strings(call);
    return strings.write_text(to + strings.string(to).size(), strings.text(from, most)), to;
}

i64 compare(Call& call, u32 a, u32 b, u32 most) {
    return Strings(call).text(a, most).compare(Strings(call).text(b, most));
}

} // namespace

void add_string_calls(Calls& calls) {
    calls.add("_sys_memcpy _sys_memmove", [](Call& call, u32 to, u32 from, u32 size) {
        return Strings(call).write(to, Strings(call).bytes(from, size));
    });
    calls.add("_sys_memset", [](Call& call, u32 to, char value, u32 size) {
        Strings(call).check(to, size, true);
        return Strings(call).write(to, std::string(size, value));
    });
    calls.add("_sys_memcmp", [](Call& call, u32 a, u32 b, u32 size) {
        return i64{Strings(call).bytes(a, size).compare(Strings(call).bytes(b, size))};
    });
    calls.add("_sys_memchr", [](Call& call, u32 start, char value, u32 size) {
        const std::size_t before = Strings(call).until(start, value, size).size();
        return address_in(start, before < size ? before : std::string::npos);
    });

    calls.add("_sys_strlen", [](Call& call, u32 text) { return Strings(call).string(text).size(); });
    calls.add("_sys_strcpy",
              [](Call& call, u32 to, u32 from) { return Strings(call).write_text(to, Strings(call).string(from)); });
    calls.add("_sys_strncpy", [](Call& call, u32 to, u32 from, u32 size) {
        Strings(call).check(to, size, true);
        std::string text = Strings(call).text(from, size);
        text.resize(size);
        return Strings(call).write(to, text);
    });
    calls.add("_sys_strcat", [](Call& call, u32 to, u32 from) { return append(call, to, from, UINT32_MAX); });
    calls.add("_sys_strncat", append);
    calls.add("_sys_strcmp", [](Call& call, u32 a, u32 b) { return compare(call, a, b, UINT32_MAX); });
    calls.add("_sys_strncmp", compare);
    calls.add("_sys_strncasecmp", [](Call& call, u32 a, u32 b, u32 most) {
        return i64{strcasecmp(Strings(call).text(a, most).c_str(), Strings(call).text(b, most).c_str())};
    });
    calls.add("_sys_strchr", [](Call& call, u32 text, char value) {
        return address_in(text, (Strings(call).string(text) + '\0').find(value));
    });
    calls.add("_sys_strrchr", [](Call& call, u32 text, char value) {
        return address_in(text, (Strings(call).string(text) + '\0').rfind(value));
    });
    calls.add("_sys_tolower",
              [](Call&, i32 letter) -> i64 { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; });
    calls.add("_sys_toupper",
              [](Call&, i32 letter) -> i64 { return letter >= 'a' && letter <= 'z' ? letter - 32 : letter; });

    add_printers(calls, "_sys_", false);
    add_printers(calls, "_sys_v", true);
    calls.add("console_putc", [](Call&, u8 letter) { std::putchar(letter), std::fflush(stdout); });
}

} // namespace cellar::lv2
