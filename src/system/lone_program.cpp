#include "system/lone_program.h"

#include <cellar/console.h>
#include <cellar/machine.h>

#include <fmt/core.h>

namespace cellar::system {

int LoneProgram::run(const Program& program) const {
    Machine machine(options);
    if (memory_size)
        machine.allocate(memory_address, memory_size);
    Spe& spe = machine.add_spe();
    spe.load(program, 0, argp.value_or(memory_size ? memory_address : 0), envp);
    Console console(spe);
    for (const std::uint32_t word : mailbox)
        console.send(word);

    const auto finish = [&] {
        console.flush();
        if (options.cycles)
            fmt::print(stderr, "instructions: {}\ncycles: {}\n", spe.instructions(), spe.cycles());
    };
    machine.start(spe);
    try {
        machine.wait();
    } catch (const Error&) {
        finish();
        throw;
    }
    finish();

    const Stop& stop = spe.last_stop();
    if (stop.reason != Stop::Reason::exited)
        throw Error(stop.message, stop.exit_status);
    return stop.exit_status;
}

} // namespace cellar::system
