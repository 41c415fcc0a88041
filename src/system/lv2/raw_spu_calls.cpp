// Raw SPUs, and the threads that serve their interrupts. A tag stands for one class of one SPU, and a handler ties a
// thread to a tag.
#include "system/lv2/calls.h"
#include "system/lv2/spus.h"

#include <cellar/machine.h>

namespace cellar::lv2 {

struct InterruptTag : Object {
    static constexpr Kind kind = Kind::interrupt_tag;
    std::shared_ptr<Interrupts> interrupts;
    u32 handler = 0;
};

struct InterruptHandler : Object {
    static constexpr Kind kind = Kind::interrupt_handler;
    std::shared_ptr<InterruptTag> tag;
    u64 thread = 0;
    u64 argument = 0;
    bool serving = false;
    /// Those who wait for the end of the interrupt being served.
    SleepQueue removers;
};

namespace {

const std::shared_ptr<RawSpu>& raw_of(const Call& call, u32 id) {
    require(id < Spus::most_raw && call.kernel.spus->raw[id], ESRCH);
    return call.kernel.spus->raw[id];
}

Interrupts& interrupts_of(const Call& call, u32 id, u32 interrupt_class) {
    require(interrupt_class == 0 || interrupt_class == 2);
    return interrupt_class ? raw_of(call, id)->events : raw_of(call, id)->errors;
}

u64 window_of(u32 id) { return RawSpu::first_window + u64{id} * RawSpu::window_size; }

void create(Call& call, Out<u32> id) {
    Spus& spus = *call.kernel.spus;
    const u32 number = std::ranges::find(spus.raw, nullptr) - spus.raw.begin();
    if (spus.raw_limit == 0)
        call.kernel.process.warn("no SPU is set aside to be raw. Give their number to sysSpuInitialize, second");
    require(Spus::most_raw - std::ranges::count(spus.raw, nullptr) < spus.raw_limit, EAGAIN);
    machine::Chip& chip = call.kernel.process.chip;
    const auto spu = std::make_shared<RawSpu>(call.kernel.process, spus.free_ordinal());
    chip.bus.memory.map(window_of(number), {.size = spe_window::size, .device = spu.get()});
    chip.scheduler->start(*(spus.raw[number] = spu));
    id.put(number);
}

void dismiss(Kernel& kernel, const std::shared_ptr<InterruptHandler>& handler) {
    handler->tag->handler = 0;
    kernel.objects.remove(*handler);
    if (const auto found = kernel.threads.find(handler->thread); found != kernel.threads.end())
        found->second.thread->wake();
}

void destroy_tag(Kernel& kernel, const std::shared_ptr<InterruptTag>& tag) {
    if (tag->handler)
        dismiss(kernel, kernel.objects.find<InterruptHandler>(tag->handler));
    tag->interrupts->tag = 0;
    kernel.objects.remove(*tag);
}

void destroy(Call& call, u32 id) {
    for (const u32 tag : {raw_of(call, id)->errors.tag, raw_of(call, id)->events.tag})
        if (tag)
            destroy_tag(call.kernel, call.find<InterruptTag>(tag));
    call.kernel.process.chip.bus.memory.unmap(window_of(id));
    call.kernel.spus->remove_raw(id);
}

void create_tag(Call& call, u32 id, u32 interrupt_class, u32 /*hardware_thread*/, Out<u32> result) {
    Interrupts& interrupts = interrupts_of(call, id, interrupt_class);
    require(!interrupts.tag, EAGAIN);
    const auto tag = std::make_shared<InterruptTag>();
    tag->interrupts = {raw_of(call, id), &interrupts};
    result.put(interrupts.tag = call.kernel.objects.add(tag));
}

void establish(Call& call, Out<u32> id, u32 tag_id, u64 thread_id, u64 argument) {
    const auto tag = call.find<InterruptTag>(tag_id);
    PpuThread& thread = call.kernel.find_thread(thread_id);
    require(!call.kernel.loaded || thread.role == PpuThread::Role::interrupt, ESRCH);
    require(!thread.handler, EAGAIN);
    require(!tag->handler, ESTAT);
    thread.handler = std::make_shared<InterruptHandler>();
    thread.handler->tag = tag;
    thread.handler->thread = thread_id;
    thread.handler->argument = argument;
    id.put(tag->handler = call.kernel.objects.add(thread.handler));
    thread.thread->wake();
}

Status disestablish(Call& call, u32 id) {
    const auto handler = call.find<InterruptHandler>(id);
    dismiss(call.kernel, handler);
    if (!handler->serving || handler == call.self.handler)
        return ok;
    return call.sleep(handler->removers, 0, [handler] { return "waits for an interrupt's handler to finish"; });
}

} // namespace

void await_interrupt(Call& call) {
    const std::shared_ptr<InterruptHandler> handler = call.self.handler;
    if (handler) {
        handler->serving = false;
        handler->removers.wake_all();
    }
    if (handler && !handler->id)
        return call.kernel.loaded ? end_thread(call, 0) : give_result(call, {ECANCELED});
    if (handler)
        handler->tag->interrupts->waiters.add(call.thread);
    if (!handler || !handler->tag->interrupts->is_pending()) {
        call.thread.wait(
            {.describe = [] { return "waits for an interrupt"; }, .on_signal = os::Wait::OnSignal::restart});
        return;
    }
    handler->serving = true;
    if (call.kernel.loaded)
        return enter_thread(call.kernel, call.self, handler->argument);
    call.reg(3) = 0;
    call.reg(4) = handler->argument;
}

void add_raw_spu_calls(Calls& calls) {
    calls.add(160, create);
    calls.add(161, destroy);
    calls.add("sys_raw_spu_image_load",
              [](Call& call, u32 id, u32 image) { raw_of(call, id)->load_image(read_image(call, image)); });
    calls.add("sys_raw_spu_load", [](Call& call, u32 id, const Text& path, Out<u32> entry) {
        const Image image = open_image(call, path);
        raw_of(call, id)->load_image(image);
        entry.put(image.entry);
    });
    calls.add(163, [](Call& call, u32 id, Out<u32> word) {
        word.put(raw_of(call, id)->read_interrupt_mailbox().value_or(0));
    });
    calls.add(196, [](Call& call, u32 id, u32 modes) {
        require(modes <= 3);
        RawSpu& spu = *raw_of(call, id);
        set_signal_modes(spu, spu.signal_modes = modes);
    });
    calls.add(197, [](Call& call, u32 id, Out<u32> modes) { modes.put(raw_of(call, id)->signal_modes); });

    calls.add(150, create_tag);
    calls.add(151, [](Call& call, u32 id, u32 interrupt_class, u64 mask) {
        Interrupts& interrupts = interrupts_of(call, id, interrupt_class);
        interrupts.mask = mask;
        interrupts.raise(0);
    });
    calls.add(152, [](Call& call, u32 id, u32 interrupt_class, Out<u64> mask) {
        mask.put(interrupts_of(call, id, interrupt_class).mask);
    });
    calls.add(153, [](Call& call, u32 id, u32 interrupt_class, u64 bits) {
        Interrupts& interrupts = interrupts_of(call, id, interrupt_class);
        raw_of(call, id)->acknowledge(interrupts, bits);
    });
    calls.add(154, [](Call& call, u32 id, u32 interrupt_class, Out<u64> status) {
        status.put(interrupts_of(call, id, interrupt_class).status);
    });

    calls.add(81, [](Call& call, u32 id) {
        const auto tag = call.find<InterruptTag>(id);
        require(!tag->handler, EBUSY);
        destroy_tag(call.kernel, tag);
    });
    calls.add(84, establish);
    calls.add(89, "sys_interrupt_thread_disestablish", disestablish);
    calls.add(88, [](Call& call) {
        require(call.kernel.loaded && call.self.handler, EPERM);
        return await_interrupt(call), Untouched{};
    });
}

} // namespace cellar::lv2
