#include "api/handles.h"

#include <algorithm>

using namespace cellar;
using namespace cellar::api;

namespace {

bool deliver(std::optional<uint32_t> found, uint32_t* word) {
    if (found && word)
        *word = *found;
    return found.has_value();
}

} // namespace

cellar_status cellar_spe_load(cellar_spe* spe, const cellar_program* program, uint64_t id, uint64_t argp, uint64_t envp,
                              cellar_error* error) {
    return guarded(error, [&] { spe->core.load(program->program, id, argp, envp); }, spe, program);
}

cellar_status cellar_spe_get_register(const cellar_spe* spe, unsigned number, uint32_t words[4], cellar_error* error) {
    return guarded(error, [&] { std::ranges::copy(spe->core.get_register(number), words); }, spe, words);
}

cellar_status cellar_spe_set_register(cellar_spe* spe, unsigned number, const uint32_t words[4], cellar_error* error) {
    const auto set = [&] { spe->core.set_register(number, {words[0], words[1], words[2], words[3]}); };
    return guarded(error, set, spe, words);
}

uint32_t cellar_spe_pc(const cellar_spe* spe) { return spe->core.pc(); }

cellar_status cellar_spe_set_pc(cellar_spe* spe, uint32_t address, cellar_error* error) {
    return guarded(error, [&] { spe->core.set_pc(address); }, spe);
}

cellar_status cellar_spe_run(cellar_spe* spe, uint64_t instructions, cellar_stop* stop, cellar_error* error) {
    const auto run = [&] {
        spe->core.run(instructions);
        // A pause may fall between an lv2 request and its operand, which a flush would print and take away.
        if (spe->console && spe->core.last_stop().reason != Stop::Reason::paused)
            spe->console->flush();
        if (stop)
            *stop = cellar_spe_last_stop(spe);
    };
    return guarded(error, run, spe);
}

cellar_stop cellar_spe_last_stop(const cellar_spe* spe) { return to_c(spe->core.last_stop()); }
uint64_t cellar_spe_instructions(const cellar_spe* spe) { return spe->core.instructions(); }
uint64_t cellar_spe_compiled_instructions(const cellar_spe* spe) { return spe->core.compiled_instructions(); }
uint64_t cellar_spe_cycles(const cellar_spe* spe) { return spe->core.cycles(); }

cellar_status cellar_spe_save(const cellar_spe* spe, void** state, size_t* size, cellar_error* error) {
    const auto save = [&] {
        const std::vector<uint8_t> saved = spe->core.save();
        *state = copy_out(saved.data(), saved.size());
        *size = saved.size();
    };
    return guarded(error, save, spe, state, size);
}

cellar_status cellar_spe_restore(cellar_spe* spe, const void* state, size_t size, cellar_error* error) {
    return guarded(error, [&] { spe->core.restore(byte_span(state, size)); }, spe, state);
}

const uint8_t* cellar_spe_local_store(const cellar_spe* spe) { return spe->core.local_store().data(); }

cellar_status cellar_spe_read_local_store(const cellar_spe* spe, uint32_t address, void* bytes, size_t size,
                                          cellar_error* error) {
    return guarded(
        error, [&] { spe->core.read_local_store(address, {static_cast<uint8_t*>(bytes), size}); }, spe, bytes);
}

cellar_status cellar_spe_write_local_store(cellar_spe* spe, uint32_t address, const void* bytes, size_t size,
                                           cellar_error* error) {
    return guarded(error, [&] { spe->core.write_local_store(address, byte_span(bytes, size)); }, spe, bytes);
}

bool cellar_spe_write_inbound_mailbox(cellar_spe* spe, uint32_t word) { return spe->core.write_inbound_mailbox(word); }

bool cellar_spe_read_outbound_mailbox(cellar_spe* spe, uint32_t* word) {
    return deliver(spe->core.read_outbound_mailbox(), word);
}

bool cellar_spe_read_interrupt_mailbox(cellar_spe* spe, uint32_t* word) {
    return deliver(spe->core.read_interrupt_mailbox(), word);
}

cellar_status cellar_spe_write_signal(cellar_spe* spe, unsigned number, uint32_t word, cellar_error* error) {
    return guarded(error, [&] { spe->core.write_signal(number, word); }, spe);
}

cellar_status cellar_spe_set_signal_or_mode(cellar_spe* spe, unsigned number, bool on, cellar_error* error) {
    return guarded(error, [&] { spe->core.set_signal_or_mode(number, on); }, spe);
}

cellar_status cellar_spe_proxy_dma(cellar_spe* spe, const cellar_dma* dma, cellar_error* error) {
    const auto move = [&] {
        spe->core.proxy_dma({dma->command, dma->local_address, dma->address, dma->size, dma->tag});
    };
    return guarded(error, move, spe, dma);
}

void cellar_spe_wake(cellar_spe* spe) { spe->core.wake(); }
