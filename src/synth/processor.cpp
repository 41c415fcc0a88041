// Jobs, and starting them.
#include "synth/run.h"
#include "synth/spu/core.h"
#include "synth/stream.h"

namespace cellar::synth {

using machine::Turn;

namespace {

constexpr std::size_t stream_arguments = 8, main_arguments = 3, function_arguments = 72;
constexpr unsigned most_ranks = 1024;

Options untimed(Options options) {
    options.cycles = false;
    return options;
}

/// Checks a job, and adds what its program needs in main memory.
Job completed(const Processor& processor, Job job) {
    const std::size_t most = job.image ? stream_arguments : job.function.empty() ? main_arguments : function_arguments;
    if (job.arguments.size() > most)
        refuse("{} arguments are too many: this takes at most {}. Put the rest in a buffer", job.arguments.size(),
               most);
    if (job.image && !job.image->backend.local_size && !job.mailbox.empty())
        refuse("the {} has no mailbox. Pass the words as arguments", job.image->backend.name);
    if (job.rank >= job.ranks)
        refuse("there is no rank {} among {} runs", job.rank, job.ranks);
    // The overlay manager fetches code from the program's file, whose address it expects at `_EAR_`.
    if (job.program && std::ranges::any_of(job.program->segments(), &Program::Segment::overlay)) {
        if (!job.program->symbol("_EAR_"))
            refuse("{} has overlays but no symbol _EAR_; link it without stripping it", job.program->name());
        job.overlays = processor.allocate(job.program->image().size());
        std::ranges::copy(job.program->image(), job.overlays->bytes().begin());
    }
    return job;
}

std::shared_ptr<Run::State> begin(const std::shared_ptr<Processor::Parts>& parts, Job job) {
    auto run = std::make_shared<Run::State>(parts, std::move(job));
    run->begin();
    const std::lock_guard lock(run->mutex);
    run->core->take_job(run->job);
    return run;
}

} // namespace

Job::Job(const Stream& code, std::vector<Argument> arguments)
    : arguments(std::move(arguments)), image(assemble(code)) {}

Job::Job(Program program, std::vector<Argument> arguments) : Job(std::move(program), {}, std::move(arguments)) {}

Job::Job(Program program, std::string function, std::vector<Argument> arguments)
    : arguments(std::move(arguments)), program(std::move(program)), function(std::move(function)) {}

std::vector<std::shared_ptr<Buffer>> buffers_of(const Job& job) {
    std::vector<std::shared_ptr<Buffer>> buffers = job.buffers;
    if (job.image)
        buffers.insert(buffers.end(), job.image->buffers.begin(), job.image->buffers.end());
    for (const Argument& argument : job.arguments)
        if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&argument))
            buffers.push_back(*buffer);
    if (std::ranges::count(buffers, nullptr))
        refuse("a buffer of this job is null: give one from Processor::allocate or lend");
    return buffers;
}

Quadword bits_of(const Argument& argument, Type real) {
    if (const auto* bits = std::get_if<Quadword>(&argument))
        return *bits;
    if (const auto* number = std::get_if<double>(&argument))
        return pack(real, std::array{Number(*number)});
    const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&argument);
    return pack(Type::u32, std::array{Number(buffer ? i64{(*buffer)->address()} : std::get<i64>(argument))});
}

Processor::Processor(const Options& options) : parts_(std::make_shared<Parts>(untimed(options))) {}

std::shared_ptr<Buffer> Processor::allocate(std::size_t bytes) const {
    return Memory::allocate({parts_, &parts_->memory}, bytes);
}

std::shared_ptr<Buffer> Processor::lend(const HostArray& array, std::shared_ptr<void> owner,
                                        std::optional<u32> address) const {
    return Memory::lend({parts_, &parts_->memory}, array, std::move(owner), address);
}

std::shared_ptr<Buffer> Processor::find(u32 address) const { return parts_->memory.find(address); }

Run Processor::start(Job job) const {
    const Run run(begin(parts_, completed(*this, std::move(job))));
    parts_->chip.scheduler->start(run.state_->core->task());
    return run;
}

std::vector<Run> Processor::start_many(const Job& job, unsigned ranks) const {
    if (ranks == 0 || ranks > most_ranks)
        refuse("cannot start {} runs together: ask for 1 to {}", ranks, most_ranks);
    std::vector<Run> runs;
    Job each = job;
    for (each.ranks = ranks, each.rank = 0; each.rank < ranks; ++each.rank)
        runs.push_back(start(each));
    return runs;
}

Run Processor::run(Job job, const Poll& poll) const {
    using Clock = std::chrono::steady_clock;
    const Run run(begin(parts_, completed(*this, std::move(job))));
    Core& core = *run.state_->core;
    core.set_awaited(true);
    Turn turn = run.state_->take_turn(false);
    for (Clock::time_point due{}; turn.end == Turn::End::ready; turn = run.state_->take_turn(false)) {
        if (poll && Clock::now() >= due) {
            poll();
            due = Clock::now() + poll_interval;
        }
    }
    if (turn.end == Turn::End::waiting) {
        // Nobody else has this run, so only the clock or main memory can end its wait.
        if (turn.deadline == machine::never && !turn.recheck)
            refuse("deadlock: nothing can ever end this wait\n{}", core.task().describe_wait());
        parts_->chip.scheduler->start(core.task());
    }
    run.join(poll);
    core.set_awaited(false);
    return run;
}

Timing Processor::time(Job job, const Poll& poll) const {
    if (job.image && job.image->backend.fillers.empty())
        refuse("there is no model of the {}'s pipeline. Count a run's instructions instead", job.image->backend.name);
    // An ordinary run, whose own core stays idle, holds the buffers and exchanges them.
    Run::State run(parts_, completed(*this, std::move(job)));
    run.begin();
    Timing timing = spu::time_job(run.job, parts_->chip.options, parts_->memory.window, poll);
    run.export_changes();
    return timing;
}

void Processor::cancel_all() const {
    if (parts_->inherited())
        return;
    {
        std::unique_lock lock(parts_->mutex);
        for (Run::State* run : parts_->live) {
            run->cancelled = true;
            parts_->chip.scheduler->wake(run->core->task());
        }
        // One may be held up in a call that reads the terminal.
        parts_->changed.wait_for(lock, std::chrono::seconds(1), [this] { return parts_->live.empty(); });
    }
    parts_->chip.library.wait();
}

} // namespace cellar::synth
