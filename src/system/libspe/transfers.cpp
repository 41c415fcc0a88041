// Proxy DMA, and the areas through which a program does without libspe2. A command is complete when its call returns.
#include "system/libspe/calls.h"

#include <fmt/core.h>

#include <csignal>

namespace cellar::libspe {

i64 proxy_dma(const Call& call) {
    const std::shared_ptr<Context> context = call.context();
    const Dma dma{call.word(5), call.word(1) % local_store_size, call.pointer(2), call.word(3), call.word(4)};
    if (dma.tag >= 32)
        throw Failure{EINVAL};
    context->drain_proxy_queue();
    try {
        context->proxy_dma(dma);
    } catch (const Error& error) {
        call.thread.process.warn(
            fmt::format("a proxy command for SPE {} fails.\n  {}.", context->number(), error.what()));
        throw Failure{error.exit_status() == 128 + SIGSEGV ? EFAULT : EINVAL};
    }
    context->unreported_tags |= 1U << dma.tag;
    context->changes.wake();
    return 0;
}

i64 read_tag_status(const Call& call) {
    const std::shared_ptr<Context> context = call.context();
    if (call.word(2) < SPE_TAG_ALL || call.word(2) > SPE_TAG_IMMEDIATE)
        throw Failure{EINVAL};
    context->drain_proxy_queue();
    const u32 complete = call.word(1) ?: context->unreported_tags.load();
    if (call.pointer(3))
        call.thread.memory.store(call.pointer(3), complete);
    context->unreported_tags &= ~complete;
    return 0;
}

i64 synchronise_sources(const Call& call) {
    call.context()->drain_proxy_queue();
    return 0;
}

i64 find_area(const Call& call) {
    namespace area = spu::area;
    static constexpr u32 offsets[] = {area::multisource_sync, area::commands, area::control, area::signal1,
                                      area::signal2};
    const std::shared_ptr<Context> context = call.context();
    if (call.word(1) >= std::size(offsets))
        throw Failure{EINVAL};
    if (!(context->flags & SPE_MAP_PS))
        throw Failure{EACCES};
    context->add_watcher(call.thread);
    return context->window + offsets[call.word(1)];
}

} // namespace cellar::libspe
