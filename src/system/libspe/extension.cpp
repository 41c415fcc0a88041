#include "system/libspe/extension.h"

#include "system/libspe/events.h"
#include "system/libspe/protocol.h"

#include <fmt/core.h>

namespace cellar::libspe {
namespace {

using Box = Context::Box;

i64 cpu_info(i64 spes, i32 question, i32 node) {
    const i64 nodes = std::max<i64>((spes + spes_a_node - 1) / spes_a_node, 1);
    if (node < -1 || node >= nodes)
        throw Failure{EINVAL};
    switch (question) {
    case SPE_COUNT_PHYSICAL_CPU_NODES:
        return node == -1 ? nodes : throw Failure{EINVAL};
    case SPE_COUNT_PHYSICAL_SPES:
    case SPE_COUNT_USABLE_SPES:
        return node == -1 ? spes : std::min<i64>(spes - node * spes_a_node, spes_a_node);
    case SPE_CPU_TYPE:
        return SPE_CPU_IS_CELLBE;
    default:
        throw Failure{EINVAL};
    }
}

class Library final : public os::Extension {
public:
    explicit Library(os::Process& process) : registry_(process) {}

    u64 instructions() const override { return registry_.instructions(); }

    i64 serve(Thread& thread, u32 number) override {
        const Call call{registry_, thread};
        switch (number) {
        case libspe_context_create:
            registry_.create(call.pointer(0), call.word(1), call.pointer(2), std::nullopt);
            return 0;
        case libspe_context_create_affinity:
            registry_.create(call.pointer(0), call.word(1), call.pointer(2), call.pointer(3));
            return 0;
        case libspe_context_destroy:
            registry_.destroy(call.pointer(0));
            return 0;
        case libspe_gang_context_create:
            registry_.create_gang(call.pointer(0));
            return 0;
        case libspe_gang_context_destroy:
            registry_.destroy_gang(call.pointer(0));
            return 0;
        case libspe_image_check:
            return check_image(call);
        case libspe_program_load:
            return load_program(call);
        case libspe_run_begin:
            return begin_run(call);
        case libspe_run:
            return run(call);
        case libspe_run_end:
            return end_run(call);
        case libspe_assist:
            return assist(call);
        case libspe_stop_info_read:
            return read_stop_info(call);
        case libspe_event_handler_create:
            return handlers_.create();
        case libspe_event_handler_destroy:
            return handlers_.destroy(call);
        case libspe_event_handler_register:
            return handlers_.change(call, true);
        case libspe_event_handler_deregister:
            return handlers_.change(call, false);
        case libspe_event_wait:
            return handlers_.wait(call);
        case libspe_mfcio:
            return proxy_dma(call);
        case libspe_mfcio_tag_status_read:
            return read_tag_status(call);
        case libspe_mssync_start:
        case libspe_mssync_status:
            return synchronise_sources(call);
        case libspe_out_mbox_read:
            return move_words(call, Box::outbound, SPE_MBOX_ANY_NONBLOCKING);
        case libspe_out_mbox_status:
            return mailbox_status(call, Box::outbound);
        case libspe_in_mbox_write:
            return move_words(call, Box::inbound, call.word(3));
        case libspe_in_mbox_status:
            return mailbox_status(call, Box::inbound);
        case libspe_out_intr_mbox_read:
            return move_words(call, Box::interrupt, call.word(3));
        case libspe_out_intr_mbox_status:
            return mailbox_status(call, Box::interrupt);
        case libspe_signal_write:
            return write_signal(call);
        case libspe_ls_area_get:
            return call.context()->window;
        case libspe_ls_size_get:
            return std::ssize(call.context()->local_store());
        case libspe_ps_area_get:
            return find_area(call);
        case libspe_cpu_info_get:
            return cpu_info(thread.process.chip.options.spes, call.integer(0), call.integer(1));
        default:
            throw Error(fmt::format("libspe2 has no call {}. Run it with the Cellar that it was linked with", number));
        }
    }

private:
    Registry registry_;
    EventHandlers handlers_;
};

} // namespace

i64 Call::wait_for(const Context& context, const char* what, os::Wait wait) const {
    wait.describe = [number = context.number(), what] { return fmt::format("waits for SPE {} {}", number, what); };
    return thread.wait(std::move(wait));
}

void install(os::Process& process) {
    static_assert(libspe_first_call >= os::first_extension_call);
    process.extend(libspe_first_call, libspe_call_count, std::make_unique<Library>(process));
}

} // namespace cellar::libspe
