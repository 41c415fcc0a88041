#include "system/lone_program.h"

#include "isa/vector.h"

#include <cellar/console.h>
#include <cellar/machine.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cellar::system {
namespace {

/// The overlay manager fetches code from the program's file in main memory, whose address it expects at `_EAR_`.
void offer_overlays(const Program& program, Machine& machine, Spe& spe) {
    if (std::ranges::none_of(program.segments(), &Program::Segment::overlay))
        return;
    const std::optional<std::uint32_t> pointer = program.symbol("_EAR_");
    if (!pointer)
        throw Error(fmt::format("{} has overlays but no symbol _EAR_; link it without stripping it", program.name()));
    machine.map_read_only(LoneProgram::image_address, program.image());
    std::array<std::uint8_t, 8> address{};
    store_big32(&address[4], LoneProgram::image_address);
    spe.write_local_store(*pointer, address);
}

} // namespace

int LoneProgram::run(const Program& program) const {
    Machine machine(options);
    if (memory_size)
        machine.allocate(memory_address, memory_size);
    Spe& spe = machine.add_spe();
    spe.load(program, 0, argp.value_or(memory_size ? memory_address : 0), envp);
    offer_overlays(program, machine, spe);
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
