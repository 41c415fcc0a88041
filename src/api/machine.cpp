#include "api/handles.h"

using namespace cellar;
using namespace cellar::api;

cellar_machine::~cellar_machine() {
    for (cellar_spe& spe : spes)
        spe.console.reset();
    outside_callers.clear();
    machine.reset();
}

cellar_status cellar_machine_create(const char* options, cellar_machine** machine, cellar_error* error) {
    const auto create = [&] {
        Options chosen = Options::from_environment();
        if (options)
            chosen.apply(options);
        *machine = new cellar_machine(chosen);
    };
    return guarded(error, create, machine);
}

void cellar_machine_destroy(cellar_machine* machine) { delete machine; }

cellar_status cellar_machine_add_spe(cellar_machine* machine, cellar_spe** spe, cellar_error* error) {
    const auto add = [&] {
        const std::scoped_lock lock(machine->mutex);
        *spe = &machine->spes.emplace_back(machine->machine->add_spe());
    };
    return guarded(error, add, machine, spe);
}

cellar_status cellar_machine_map(cellar_machine* machine, uint64_t address, void* memory, size_t size,
                                 cellar_error* error) {
    const auto map = [&] { machine->machine->map(address, {static_cast<uint8_t*>(memory), size}); };
    return guarded(error, map, machine, memory);
}

cellar_status cellar_machine_map_read_only(cellar_machine* machine, uint64_t address, const void* memory, size_t size,
                                           cellar_error* error) {
    return guarded(error, [&] { machine->machine->map_read_only(address, byte_span(memory, size)); }, machine, memory);
}

cellar_status cellar_machine_allocate(cellar_machine* machine, uint64_t address, size_t size, void** memory,
                                      cellar_error* error) {
    const auto allocate = [&] {
        void* start = machine->machine->allocate(address, size).data();
        if (memory)
            *memory = start;
    };
    return guarded(error, allocate, machine);
}

cellar_status cellar_machine_map_spe(cellar_machine* machine, uint64_t address, cellar_spe* spe, cellar_error* error) {
    return guarded(error, [&] { machine->machine->map_spe(address, spe->core); }, machine, spe);
}

cellar_status cellar_machine_unmap(cellar_machine* machine, uint64_t address, cellar_error* error) {
    return guarded(error, [&] { machine->machine->unmap(address); }, machine);
}

cellar_status cellar_machine_start(cellar_machine* machine, cellar_spe* spe, cellar_error* error) {
    return guarded(error, [&] { machine->machine->start(spe->core); }, machine, spe);
}

cellar_status cellar_machine_wait(cellar_machine* machine, cellar_error* error) {
    const auto flush = [&] {
        const std::scoped_lock lock(machine->mutex);
        for (cellar_spe& spe : machine->spes)
            if (spe.console)
                spe.console->flush();
    };
    const cellar_status status = guarded(error, [&] { machine->machine->wait(); }, machine);
    guarded(nullptr, flush, machine);
    return status;
}

cellar_status cellar_machine_begin_outside_calls(cellar_machine* machine, cellar_error* error) {
    const auto begin = [&] {
        const std::scoped_lock lock(machine->mutex);
        machine->outside_callers.push_back(machine->machine->expect_outside_caller());
    };
    return guarded(error, begin, machine);
}

cellar_status cellar_machine_end_outside_calls(cellar_machine* machine, cellar_error* error) {
    const auto end = [&] {
        const std::scoped_lock lock(machine->mutex);
        if (machine->outside_callers.empty())
            throw Error("no outside calls have begun; pair each end with cellar_machine_begin_outside_calls");
        machine->outside_callers.pop_back();
    };
    return guarded(error, end, machine);
}
