// The steps of spe_context_run, and what the program is told when its SPE stops.
#include "system/libspe/calls.h"
#include "system/linux/kernel.h"

#include <fmt/core.h>

namespace cellar::libspe {
namespace {

using Outcome = Context::Outcome;
using DmaFault = Outcome::DmaFault;

/// The upper bytes of stop codes that have a meaning.
constexpr u32 exit_codes = 0x20, callback_codes = 0x21;
/// The sixteen codes of the loader of isolated programs, less their last digit.
constexpr u32 isolation_codes = 0x220;
/// The one by which that loader says that it is done, and which the program never sees.
constexpr u32 loader_done = 0x2206;
constexpr u32 breakpoint = 0x3fff;

u32 code_of(const Outcome& outcome) { return outcome.status >> 16; }

bool asks_for_callback(const Context& context, const Outcome& outcome) {
    return code_of(outcome) >> 8 == callback_codes && !(context.run_flags & SPE_NO_CALLBACKS);
}

/// Returns true once the SPE is at rest; otherwise the thread waits.
bool bring_to_rest(const Call& call, Context& context) {
    if (!context.running())
        return true;
    context.pause();
    context.stops.add(call.thread);
    if (!context.running())
        return true;
    call.wait_for(context, "to pause", {.on_signal = os::Wait::OnSignal::keep_waiting});
    return false;
}

/// Registers 3 to 6. The last tells start-up code where local store lies in main memory.
std::array<Quadword, 4> arguments_of_main(const Call& call, const Context& context) {
    const auto doubleword = [](u64 value) { return Quadword{static_cast<u32>(value >> 32), static_cast<u32>(value)}; };
    std::array arguments{doubleword(context.handle), doubleword(call.pointer(3)), doubleword(call.pointer(4)),
                         doubleword(context.window)};
    if (call.word(2) & SPE_RUN_USER_REGS)
        for (unsigned n = 0; n < 12; ++n)
            arguments[n / 4][n % 4] = call.thread.memory.load<u32>(call.pointer(3) + 4 * n);
    return arguments;
}

/// A program that survives the signal would otherwise hide the explanation.
StopInfo deliver_signal(Thread& thread, int signal, int code, const Outcome& outcome) {
    if (!os::kernel_of(thread).signals.would_kill(signal)) {
        thread.process.warn(outcome.explanation);
        thread.raise({signal, code, 0, "cannot block or ignore the signal for that fault of its SPE"});
        return {SPE_RUNTIME_FATAL, EINTR, UINT32_MAX};
    }
    const std::string_view explanation(outcome.explanation.data(), outcome.explanation.size() - 1);
    thread.raise({signal, code, 0, fmt::format("runs an SPE that has broken a rule.\n{}", explanation)});
    return {};
}

/// Linux tells of a fault by a signal, unless the context has asked for events.
StopInfo report_fault(Thread& thread, const Context& context, const Outcome& outcome) {
    struct Kind {
        u32 exception;
        int signal;
        int code;
    };
    static constexpr Kind kinds[] = {{0, SIGILL, ILL_ILLOPC},
                                     {SPE_DMA_ALIGNMENT, SIGBUS, BUS_ADRALN},
                                     {SPE_DMA_STORAGE, SIGSEGV, SEGV_ACCERR},
                                     {SPE_INVALID_DMA, SIGBUS, BUS_OBJERR}};
    const Kind& kind = kinds[static_cast<unsigned>(outcome.dma_fault)];
    if (outcome.status != spu::status::halted && !(context.flags & SPE_EVENTS_ENABLE))
        return deliver_signal(thread, kind.signal, kind.code, outcome);
    thread.process.warn(outcome.explanation);
    if (kind.exception)
        return {SPE_RUNTIME_EXCEPTION, kind.exception, UINT32_MAX};
    return {SPE_RUNTIME_ERROR, outcome.status, outcome.status};
}

StopInfo report(Thread& thread, const Context& context, const Outcome& outcome) {
    if (!(outcome.status & spu::status::stopped))
        return report_fault(thread, context, outcome);
    const u32 code = code_of(outcome);
    if (code == breakpoint)
        return deliver_signal(thread, SIGTRAP, TRAP_BRKPT, outcome);
    if (code >> 8 == exit_codes)
        return {SPE_EXIT, code & 0xff, outcome.status};
    if (code >> 4 == isolation_codes)
        return {SPE_ISOLATION_ERROR, code & 0xf, outcome.status};
    if (code == 0)
        thread.process.warn(outcome.explanation);
    return {SPE_STOP_AND_SIGNAL, code, outcome.status};
}

/// Why the run ends, for a context that is at rest.
StopInfo conclude(const Call& call, const Context& context) {
    const Outcome outcome = context.outcome();
    if (call.word(2))
        call.thread.process.warn(fmt::format("SPE {} has stopped with the code {:#x}, which has no callback. Register "
                                             "one with spe_callback_handler_register, or run it with SPE_NO_CALLBACKS",
                                             context.number(), code_of(outcome)));
    if (const u32 error = call.word(3))
        return {SPE_CALLBACK_ERROR, error, outcome.status};
    // A signal has interrupted the wait. A call that the SPE has made meanwhile is made again by the next run.
    const bool unserved = asks_for_callback(context, outcome);
    call.thread.memory.store(call.pointer(1), context.next_pc() - (unserved ? 4 : 0));
    if (unserved || outcome.only_paused())
        return {SPE_RUNTIME_FATAL, EINTR, UINT32_MAX};
    return report(call.thread, context, outcome);
}

} // namespace

i64 begin_run(const Call& call) {
    Thread& thread = call.thread;
    const std::shared_ptr<Context> context = call.context();
    if (call.word(2) & ~(SPE_RUN_USER_REGS | SPE_NO_CALLBACKS))
        throw Failure{EINVAL};
    u32 entry = thread.memory.load<u32>(call.required(1));

    const std::lock_guard lock(context->mutex);
    if (context->in_use() && context->runner.get() != &thread) {
        context->stops.add(thread);
        return call.wait_for(*context, "to be free, as another thread runs it",
                             {.on_signal = os::Wait::OnSignal::restart});
    }
    // A thread that was cancelled, or that jumped out of a signal's handler, has left it running.
    if (!bring_to_rest(call, *context))
        return 0;
    if (entry == SPE_DEFAULT_ENTRY && !context->has_run && !load_big32(&context->local_store()[context->entry]))
        thread.process.warn(fmt::format("SPE {} is run with no program. Call spe_program_load first, and check its "
                                        "result",
                                        context->number()));
    if (entry == SPE_DEFAULT_ENTRY)
        entry = context->entry;
    thread.memory.store(call.pointer(1), entry);
    if (entry == context->entry || !context->has_run)
        context->pass_arguments(arguments_of_main(call, *context));
    context->runner = thread.shared_from_this();
    context->run_flags = call.word(2);
    context->has_run = true;
    context->launched = false;
    if (context->gang)
        context->gang->has_run = true;
    return context->window;
}

i64 run(const Call& call) {
    const std::shared_ptr<Context> context = call.registry.context_at(call.pointer(0));
    const std::lock_guard lock(context->mutex);
    context->stops.add(call.thread);
    if (!std::exchange(context->launched, true))
        context->start(call.thread.memory.load<u32>(call.pointer(1)));
    if (context->running())
        return call.wait_for(*context, "to stop");
    const Outcome outcome = context->outcome();
    if (code_of(outcome) == loader_done) {
        context->start(context->next_pc());
        return call.wait_for(*context, "to stop");
    }
    if (outcome.only_paused())
        return call.wait_for(*context, "to be started again, through SPU_RunCntl");
    if (!asks_for_callback(*context, outcome))
        return 0;
    call.thread.memory.store(call.pointer(1), context->next_pc());
    context->launched = false;
    return code_of(outcome);
}

i64 end_run(const Call& call) {
    const std::shared_ptr<Context> context = call.registry.context_at(call.pointer(0));
    std::unique_lock lock(context->mutex);
    if (!bring_to_rest(call, *context))
        return 0;
    context->runner.reset();
    const StopInfo info = conclude(call, *context);
    if (context->flags & SPE_EVENTS_ENABLE) {
        if (!context->stop_listeners)
            context->unread_stops.clear();
        context->unread_stops.push_back(info);
    }
    lock.unlock();
    context->stops.wake();
    context->changes.wake();
    call.registry.release(context);

    if (call.pointer(4))
        info.write(call.thread, call.pointer(4));
    if (info.reason == SPE_EXIT)
        return 0;
    return info.reason == SPE_STOP_AND_SIGNAL ? i64{info.result} : info.reason == SPE_RUNTIME_FATAL ? -EINTR : -EFAULT;
}

i64 assist(const Call& call) {
    const std::shared_ptr<Context> context = call.registry.context_at(call.pointer(0));
    const std::lock_guard lock(context->mutex);
    if (!context->assistant)
        context->assistant = std::make_unique<Assistant>(*context);
    try {
        return context->assistant->serve(call.thread, call.word(1), call.word(2), call.pointer(3), call.word(4));
    } catch (const Error& error) {
        throw Error(fmt::format("serves a call of its SPE.\n{}\n  {}",
                                context->where((call.word(2) - 4) & spu::pc_mask), error.what()),
                    error.exit_status());
    }
}

} // namespace cellar::libspe
