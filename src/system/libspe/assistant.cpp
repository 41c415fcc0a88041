#include "system/libspe/assistant.h"

#include "system/assisted_call.h"
#include "system/libspe/process_calls.h"

namespace cellar::libspe {

void Assistant::attempt(u32 stop_code, u32 word) {
    if (std::optional<Errand> errand = errand_for(spe_, stop_code, word, files_.thread->word_size())) {
        errands_.push_back(std::move(*errand));
        served_ = true;
        return;
    }
    // The answer replaces the first argument, which another try would need.
    system::LocalStore memory(spe_);
    const u32 arguments = word & 0xffffff;
    const std::string first(memory.bytes(arguments, 16));
    system::serve_call(spe_, files_, stop_code, word);
    served_ = files_.input->settle();
    if (!served_)
        memory.write(arguments, first);
}

void Assistant::send(const os::Thread& thread, u64 errand) {
    const Errand& next = errands_.front();
    thread.memory.store<u32>(errand + offsetof(libspe_errand, task), next.task);
    for (u64 at = errand + offsetof(libspe_errand, arguments); const u64 argument : next.arguments)
        thread.memory.store(std::exchange(at, at + 8), argument);
    thread.memory.write(errand + offsetof(libspe_errand, text), {reinterpret_cast<const u8*>(next.text.c_str()),
                                                                 std::min(next.text.size() + 1, Errand::longest_text)});
    sent_ = true;
}

void Assistant::receive(const os::Thread& thread, u64 errand) {
    const Errand done = std::move(errands_.front());
    errands_.pop_front();
    if (!done.then)
        return;
    Errand::Answer answer{thread.memory.load<i64>(errand + offsetof(libspe_errand, result)),
                          thread.memory.load<i32>(errand + offsetof(libspe_errand, error))};
    if (done.task == libspe_task_get) {
        answer.text.resize(std::min<u64>(answer.result, done.arguments[0]));
        thread.memory.read(errand + offsetof(libspe_errand, text),
                           {reinterpret_cast<u8*>(answer.text.data()), answer.text.size()});
    }
    done.then(answer);
}

i64 Assistant::serve(os::Thread& thread, u32 stop_code, u32 offset, u64 errand, bool answered) {
    files_.thread = &thread;
    if (!answered) {
        errands_.clear();
        served_ = sent_ = false;
    }
    if (std::exchange(sent_, false))
        receive(thread, errand);
    try {
        if (errands_.empty() && !served_)
            attempt(stop_code, system::LocalStore(spe_).word(offset));
    } catch (Postponed& postponed) {
        postponed.wait.on_signal = os::Wait::OnSignal::restart;
        return thread.wait(std::move(postponed.wait));
    }
    if (errands_.empty())
        return 0;
    send(thread, errand);
    return 1;
}

} // namespace cellar::libspe
