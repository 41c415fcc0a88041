#include "system/guest.h"

#include <cstdlib>

namespace cellar::test {

Capture::~Capture() {
    std::fclose(stream_);
    std::free(text_);
}

void Guest::open_console(std::string_view input, ConsoleOptions options, const Hooks& first) {
    console.reset();
    write_file(scratch / ".input", input);
    in.reset(std::fopen((scratch / ".input").c_str(), "r"));
    options.in = in.get();
    options.out = out.stream();
    options.err = err.stream();
    console.emplace(spe, options, first);
}

void Guest::load(std::string_view source) { spe.load(Program::parse(assemble(source))); }

std::int32_t Guest::call(std::uint32_t code, unsigned opcode, Arguments arguments, const Arguments& variable) {
    std::uint32_t next_string = 0x8000;
    const auto lay_out = [&](std::uint32_t address, const Arguments& list) {
        for (Argument argument : list) {
            if (argument.text) {
                put_bytes(next_string, *argument.text + '\0');
                argument.bits = std::uint64_t{next_string} << 32;
                next_string += argument.text->size() + 1;
            }
            const auto half = [&](unsigned shift) { return static_cast<std::uint32_t>(argument.bits >> shift); };
            put_words(address, {half(32), half(0), 0xdeadbeef, 0xdeadbeef});
            address += 16;
        }
    };
    constexpr std::uint32_t variable_block = 0x2000, caller_frame = 0x3000;
    arguments.insert(arguments.end(), {variable_block, caller_frame});
    lay_out(argument_block, arguments);
    lay_out(variable_block, variable);

    // A `stop` instruction is its own code.
    put_words(0, {code, opcode << 24 | argument_block, 0x2000});
    spe.set_pc(0);
    if (const Stop stop = spe.run(); stop.reason != Stop::Reason::exited)
        throw Error(stop.message, stop.exit_status);
    return static_cast<std::int32_t>(word(argument_block));
}

std::uint32_t Guest::word(std::uint32_t address) const {
    const auto bytes = spe.local_store().subspan(address, 4);
    return bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

std::string Guest::string(std::uint32_t address) const {
    return reinterpret_cast<const char*>(&spe.local_store()[address]);
}

void Guest::put_words(std::uint32_t address, const std::vector<std::uint32_t>& words) {
    std::string bytes;
    for (const std::uint32_t word : words)
        for (const unsigned shift : {24, 16, 8, 0})
            bytes += static_cast<char>(word >> shift);
    put_bytes(address, bytes);
}

void Guest::put_bytes(std::uint32_t address, std::string_view bytes) {
    spe.write_local_store(address, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

} // namespace cellar::test
