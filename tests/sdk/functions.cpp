#include "functions.h"

#include <fmt/core.h>

namespace cellar::test {

Wide to_wide(const Quadword& value) {
    return Wide{value[0]} << 96 | Wide{value[1]} << 64 | Wide{value[2]} << 32 | value[3];
}

std::string hex(Wide value) { return fmt::format("{:032x}", value); }

Functions::Functions(const std::string& source, const std::vector<std::string>& flags,
                     const std::vector<std::string>& wanted) {
    const Scratch scratch;
    write_file(scratch / "functions.c", source + "\n__asm__(\".text; .globl _start; _start: stop 0x2000\");\n");
    std::vector<std::string> command{tool("spu-gcc"), "-Wall", "-Werror", "-nostartfiles", "-o", scratch / "elf"};
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), {scratch / "functions.c", "-lm"});
    for (const std::string& name : wanted)
        command.push_back("-Wl,-u," + name);
    if (const Outcome outcome = run_command(command); outcome.status)
        throw std::runtime_error(outcome.err);
    rig_.spe.load(rig_.program.emplace(Program::read(scratch / "elf")));
}

Wide Functions::call(const std::string& name, std::initializer_list<Wide> arguments) {
    unsigned number = 3;
    for (const Wide argument : arguments) {
        const auto word = [&](unsigned n) { return static_cast<std::uint32_t>(argument >> (96 - 32 * n)); };
        rig_.spe.set_register(number++, {word(0), word(1), word(2), word(3)});
    }
    rig_.spe.set_register(0, {rig_.program->entry()});
    rig_.spe.set_register(1, {local_store_size - 48, local_store_size / 8});
    rig_.spe.set_pc(rig_.symbol(name));
    if (const Stop stop = rig_.spe.run(10'000'000); stop.reason != Stop::Reason::exited)
        throw std::runtime_error(name + " did not return: " + stop.message);
    return to_wide(rig_.spe.get_register(3));
}

} // namespace cellar::test
