// A run's life, and waiting for it.
//
// A waiter looks for deadlock each time it polls. The processor counts every turn that achieves anything, and a run
// notes that count whenever it finds itself stuck. If every live run has noted the present count, and no other thread
// of the host can act, nothing will ever change.
#include "synth/run.h"

#include "synth/spu/backend.h"
#include "synth/spu/core.h"

namespace cellar::synth {

using machine::Turn;

namespace {

using Clock = std::chrono::steady_clock;

/// An answer from a running core often comes sooner than a sleeping thread could be woken.
constexpr std::chrono::microseconds spin_before_sleep{20};

bool all_stuck(Processor::Parts& parts) {
    const std::lock_guard lock(parts.mutex);
    const u64 progress = parts.progress;
    bool stuck = !parts.live.empty();
    for (Run::State* run : parts.live) {
        if (run->stuck_at != progress) {
            stuck = false;
            parts.chip.scheduler->wake(run->core->task());
        }
    }
    return stuck && parts.progress == progress;
}

std::string describe_wait(Run::State& run) {
    const std::lock_guard lock(run.mutex);
    return run.done        ? ""
           : run.suspended ? "\nthe run is suspended. Resume it first."
                           : "\n" + run.core->task().describe_wait();
}

/// `ready` must not take the processor's mutex. `explain` says what the runs in question are waiting for.
void await(Processor::Parts& parts, const auto& ready, const Poll& poll, const auto& explain) {
    if (ready())
        return;
    // The caller may have written to memory, a mailbox or a signal.
    ++parts.progress;
    for (const auto end = Clock::now() + spin_before_sleep; Clock::now() < end; _mm_pause())
        if (ready())
            return;
    for (;;) {
        {
            std::unique_lock lock(parts.mutex);
            ++parts.sleepers;
            const bool over = parts.changed.wait_for(lock, poll_interval, ready);
            --parts.sleepers;
            if (over)
                return;
        }
        if (poll && poll())
            ++parts.progress;
        else if (all_stuck(parts) && !ready())
            refuse("deadlock: nothing can ever end this wait{}", explain());
    }
}

spu::SpeCore& spe_of(const Run::State& run) {
    auto* core = dynamic_cast<spu::SpeCore*>(run.core);
    if (!core)
        refuse("only a run on an SPE has mailboxes, signals, a local store and a stop code");
    return *core;
}

std::unique_lock<std::mutex> lock_still(Run::State& run) {
    if (!run.done && !run.suspended)
        refuse("the run is still going. Join or suspend it first");
    return std::unique_lock(run.mutex);
}

/// If the word is a buffer's address, makes that one of the job's.
u32 adopt(Run::State& run, u32 word) {
    if (const std::shared_ptr<Buffer> buffer = run.parts->memory.find(word)) {
        const std::lock_guard lock(run.buffers_mutex);
        buffer->import_changes();
        if (!std::ranges::count(run.job.buffers, buffer))
            run.job.buffers.push_back(buffer);
    }
    return word;
}

/// A function's results are where its arguments were.
Register result_of(const Run::State& run, Type type, bool vector) {
    const Bank& bank = run.backend.bank_for(type, vector);
    return bank[run.job.image ? bank.result : bank.first_parameter];
}

} // namespace

Run::State::State(std::shared_ptr<Processor::Parts> owner, Job given)
    : parts(std::move(owner)), job(std::move(given)),
      backend(job.image ? job.image->backend : backend_of(spu::target())) {
    if (parts->inherited())
        refuse("this processor was made before fork. Make the stream or program, and any processor, in the child");
    job.buffers = buffers_of(job);
    for (const std::shared_ptr<Buffer>& buffer : job.buffers)
        parts->memory.require_own(*buffer);
    {
        const std::lock_guard lock(parts->mutex);
        Processor::Parts::Pool& pool = parts->pools[&backend];
        if (pool.idle.empty())
            pool.idle.push_back(
                pool.all.emplace_back(backend.make_core(parts->chip, parts->memory, pool.all.size())).get());
        core = pool.idle.back();
        pool.idle.pop_back();
    }
    core->supervisor = this;
}

Run::State::~State() {
    if (ticket)
        cancel();
    // The last turn may not quite be over.
    while (core->scheduled())
        std::this_thread::yield();
    const std::lock_guard lock(parts->mutex);
    parts->pools[&backend].idle.push_back(core);
}

void Run::State::begin() {
    bool alone = false;
    {
        const std::lock_guard lock(parts->mutex);
        alone = parts->live.empty();
        parts->live.push_back(this);
        done = false;
    }
    ticket = parts->memory.begin_run();
    import_changes(alone);
}

void Run::State::end() {
    parts->memory.end_run(ticket);
    const std::lock_guard lock(parts->mutex);
    std::erase(parts->live, this);
    done = true;
    parts->changed.notify_all();
}

Turn Run::State::take_turn(bool others_ready) {
    const std::lock_guard lock(mutex);
    const u64 progress = parts->progress;
    Turn turn{.end = cancelled || done ? Turn::End::finished : Turn::End::waiting, .progressed = false};
    try {
        if (turn.end == Turn::End::waiting && !suspended)
            turn = core->advance(others_ready);
    } catch (...) {
        failure = std::current_exception();
        turn = {Turn::End::finished};
    }
    if (turn.end == Turn::End::waiting && !turn.progressed && turn.deadline == machine::never)
        stuck_at = progress;
    else
        ++parts->progress;
    if (turn.end == Turn::End::finished && !done)
        end();
    return turn;
}

void Run::State::notify() {
    full_fence();
    if (parts->sleepers) {
        const std::lock_guard lock(parts->mutex);
        parts->changed.notify_all();
    }
}

void Run::State::cancel() {
    if (done)
        return;
    cancelled = true;
    take_turn(false);
    parts->chip.scheduler->wake(core->task());
}

void Run::State::import_changes(bool alone) {
    const std::lock_guard lock(buffers_mutex);
    for (const std::shared_ptr<Buffer>& buffer : job.buffers)
        buffer->import_changes(alone);
}

void Run::State::export_changes() {
    const std::lock_guard lock(buffers_mutex);
    std::exception_ptr first;
    for (const std::shared_ptr<Buffer>& buffer : job.buffers) {
        try {
            buffer->export_changes();
        } catch (const Error&) {
            first = first ?: std::current_exception();
        }
    }
    if (first)
        std::rethrow_exception(first);
}

void Run::join(std::span<const Run> runs, const Poll& poll) {
    if (runs.empty())
        return;
    const auto failed = [](const Run& run) { return run.done() && run.state_->failure; };
    const auto ready = [&] { return std::ranges::all_of(runs, &Run::done) || std::ranges::any_of(runs, failed); };
    if (!ready()) {
        if (std::ranges::any_of(runs, [&](const Run& run) { return run.state_->parts != runs[0].state_->parts; }))
            refuse("those runs are on different processors. Join each processor's separately");
        const auto set_awaited = [&](bool awaited) {
            for (const Run& run : runs)
                run.state_->core->set_awaited(awaited);
        };
        set_awaited(true);
        const std::shared_ptr<void> afterwards(nullptr, [&](void*) { set_awaited(false); });
        await(*runs[0].state_->parts, ready, poll, [&] {
            std::string text;
            for (const Run& run : runs)
                text += describe_wait(*run.state_);
            return text;
        });
    }
    for (const Run& run : runs)
        run.state_->cancel();
    for (const Run& run : runs)
        run.state_->export_changes();
    if (const auto first = std::ranges::find_if(runs, failed); first != runs.end())
        std::rethrow_exception(first->state_->failure);
}

bool Run::done() const { return state_->done; }
bool Run::cancelled() const { return state_->cancelled; }

void Run::cancel() const {
    state_->cancel();
    state_->export_changes();
}

void Run::suspend() const {
    state_->suspended = true;
    const std::lock_guard lock(state_->mutex);
    state_->export_changes();
}

void Run::resume() const {
    State& run = *state_;
    if (const auto* core = dynamic_cast<const Spe*>(run.core); run.done && core) {
        const std::lock_guard lock(run.mutex);
        if (run.done && !run.cancelled && !run.failure && core->last_stop().reason == Stop::Reason::signalled) {
            while (run.core->scheduled())
                std::this_thread::yield();
            run.suspended = false;
            run.begin();
            return run.parts->chip.scheduler->start(run.core->task());
        }
    }
    run.import_changes(false);
    run.suspended = false;
    ++run.parts->progress;
    run.parts->chip.scheduler->wake(run.core->task());
}

void Run::synchronize() const {
    state_->export_changes();
    state_->import_changes(false);
}

Quadword Run::get(const Register& reg) const {
    if (!std::ranges::count(state_->backend.banks, reg.bank) || reg.number >= reg.bank->count)
        refuse("this run has no such register. Assign a value that the allocator places to the stream's result");
    const auto lock = lock_still(*state_);
    return state_->core->get(reg);
}

i32 Run::integer() const { return static_cast<i32>(get(result_of(*state_, Type::i32, false))[0]); }
Quadword Run::vector() const { return get(result_of(*state_, Type::bits, true)); }

double Run::real() const {
    const Register reg = result_of(*state_, Type::f64, false);
    const Quadword bits = get(reg);
    if (reg.bank == &state_->backend.bank_for(Type::bits, true))
        return std::bit_cast<float>(bits[0]);
    return std::bit_cast<double>(u64{bits[0]} << 32 | bits[1]);
}

Stop Run::stop() const {
    const auto lock = lock_still(*state_);
    return spe_of(*state_).last_stop();
}

u64 Run::instructions() const {
    const auto lock = lock_still(*state_);
    return state_->core->instruction_count();
}

void Run::send(u32 word) const { spe_of(*state_).send(adopt(*state_, word)); }
void Run::signal(unsigned number, u32 word) const { spe().write_signal(number, adopt(*state_, word)); }

u32 Run::receive(Mailbox box, const Poll& poll) const {
    spu::SpeCore& core = spe_of(*state_);
    if (box == Mailbox::inbound)
        refuse("only the SPU reads its inbound mailbox. Receive from one of the other two");
    for (;;) {
        const bool over = done();
        if (const std::optional<u32> word = core.receive(box))
            return *word;
        if (over && available(box) == 0)
            refuse("the run has ended, and its mailbox is empty");
        await(
            *state_->parts, [&] { return done() || core.available(box); }, poll,
            [&] { return describe_wait(*state_); });
    }
}

unsigned Run::available(Mailbox box) const {
    const bool failed = done() && state_->failure;
    const unsigned count = spe_of(*state_).available(box);
    // Otherwise a caller that polls would wait for ever.
    if (failed && count == 0)
        std::rethrow_exception(state_->failure);
    return count;
}

Spe& Run::spe() const { return spe_of(*state_); }
u32 Run::address() const { return spe_of(*state_).address(); }

} // namespace cellar::synth
