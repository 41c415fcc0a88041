// C callbacks as Hooks, and the console that stands behind them.
#include "api/handles.h"

#include <fmt/core.h>

using namespace cellar;
using namespace cellar::api;

namespace {

bool is_done(cellar_answer answer, std::string_view hook) {
    if (answer == CELLAR_FAIL)
        throw Error(fmt::format("the embedding program's {} hook answered CELLAR_FAIL", hook));
    if (answer != CELLAR_PASS && answer != CELLAR_DONE)
        throw Error(fmt::format("a {} hook cannot answer {}; see cellar_answer", hook, static_cast<int>(answer)));
    return answer == CELLAR_DONE;
}

Hooked to_hooked(cellar_answer answer) {
    if (answer == CELLAR_WAIT)
        return Hooked::wait;
    return is_done(answer, "channel") ? Hooked::done : Hooked::pass;
}

bool ask_stop_hook(const cellar_hooks& c, cellar_spe* spe, Stop& stop) {
    cellar_stop seen = to_c(stop);
    if (is_done(c.stop(c.context, spe, &seen), "stop"))
        return true;
    stop = {static_cast<Stop::Reason>(seen.reason), seen.code, seen.exit_status, seen.message ? seen.message : ""};
    return false;
}

Hooks to_hooks(const cellar_hooks& c, cellar_spe* spe) {
    Hooks hooks;
    if (c.read_channel)
        hooks.read_channel = [=](unsigned channel, uint32_t& value) {
            return to_hooked(c.read_channel(c.context, spe, channel, &value));
        };
    if (c.write_channel)
        hooks.write_channel = [=](unsigned channel, uint32_t value) {
            return to_hooked(c.write_channel(c.context, spe, channel, value));
        };
    if (c.count_channel)
        hooks.count_channel = [=](unsigned channel, uint32_t& count) {
            return to_hooked(c.count_channel(c.context, spe, channel, &count));
        };
    if (c.channels[0] || c.channels[1])
        hooks.channels = std::bitset<128>(c.channels[1]) << 64 | std::bitset<128>(c.channels[0]);
    if (c.dma)
        hooks.dma = [=](const Dma& dma) {
            const cellar_dma seen{dma.command, dma.local_address, dma.address, dma.size, dma.tag};
            return is_done(c.dma(c.context, spe, &seen), "DMA");
        };
    if (c.stop)
        hooks.stop = [=](Stop& stop) { return ask_stop_hook(c, spe, stop); };
    return hooks;
}

void install_hooks(cellar_spe& spe) {
    if (spe.console)
        spe.console->set_hooks(spe.hooks);
    else
        spe.core.set_hooks(spe.hooks);
}

} // namespace

cellar_status cellar_spe_set_hooks(cellar_spe* spe, const cellar_hooks* hooks, cellar_error* error) {
    const auto set = [&] {
        spe->hooks = hooks ? to_hooks(*hooks, spe) : Hooks{};
        install_hooks(*spe);
    };
    return guarded(error, set, spe);
}

cellar_status cellar_spe_open_console(cellar_spe* spe, const cellar_console_options* options, cellar_error* error) {
    const cellar_console_options c = options ? *options : cellar_console_options{};
    const ConsoleOptions chosen{c.in ? c.in : stdin, c.out ? c.out : stdout, c.err ? c.err : stderr, !c.deny_files,
                                !c.leave_mailboxes};
    return guarded(error, [&] { spe->console.emplace(spe->core, chosen, spe->hooks); }, spe);
}

cellar_status cellar_spe_close_console(cellar_spe* spe, cellar_error* error) {
    const auto close = [&] {
        spe->console.reset();
        install_hooks(*spe);
    };
    return guarded(error, close, spe);
}

cellar_status cellar_spe_console_send(cellar_spe* spe, uint32_t word, cellar_error* error) {
    const auto send = [&] {
        if (!spe->console)
            throw Error("this SPE has no console; call cellar_spe_open_console first");
        spe->console->send(word);
    };
    return guarded(error, send, spe);
}
