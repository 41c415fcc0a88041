// The cycle model says when each instruction issues. This watches its clock, and names the cause of each gap.
#include "synth/spu/backend.h"
#include "synth/spu/core.h"

#include <map>

namespace cellar::synth {
namespace {

void count(Timing::Counts& counts, i64 gap, Timing::Stall cause) {
    ++counts.instructions;
    counts.paired += gap == 0;
    counts.stalls[cause] += std::max<i64>(gap - 1, 0);
}

std::string stalls_of(const Timing::Counts& counts) {
    std::string text;
    for (std::size_t cause = 0; cause < counts.stalls.size(); ++cause)
        if (counts.stalls[cause])
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", Timing::stall_names[cause], counts.stalls[cause]);
    return text;
}

} // namespace

Timing spu::time_job(SpeCore& core, const Poll& poll) {
    namespace isa = cellar::spu;
    constexpr u64 poll_interval = 1 << 16;
    const Backend& backend = backend_of(target());
    std::vector<Timing::Counts> counts(isa::store_size / instruction_size);
    std::map<u32, u32> words;
    std::array<i64, isa::register_count> ready{};
    const Form* previous = &nop.form();
    Timing timing;
    core.set_awaited(true);
    for (Stop step; step.reason == Stop::Reason::paused;) {
        const u32 pc = core.pc(), word = load_big32(&core.local_store()[pc]);
        const i64 before = core.clock();
        step = core.run(1);
        if (step.reason == Stop::Reason::waiting)
            refuse("deadlock: nothing can ever end this wait\n{}", step.message);
        if (step.reason != Stop::Reason::paused)
            core.conclude();

        const Form& form = backend.forms[static_cast<u8>(isa::decode(word))];
        const i64 now = core.clock();
        Timing::Stall cause = is_branch(previous->effect) || previous->effect == Effect::barrier ? Timing::branch
                              : form.pipe && (form.effect == Effect::outside || form.effect == Effect::barrier)
                                  ? Timing::channel
                                  : Timing::fetch;
        if (now == before + previous->occupancy)
            cause = Timing::busy;
        for (const Field& field : form.fields)
            if (field.reads && ready[field.extract(word)] == now)
                cause = Timing::dependency;
        for (const Field& field : form.fields)
            if (field.writes)
                ready[field.extract(word)] = now + form.latency;
        previous = &form;

        Timing::Counts& line = counts[pc / instruction_size];
        if (line.instructions == 0)
            words[pc] = word;
        count(line, now - before, cause);
        count(timing.total, now - before, cause);
        if (poll && timing.total.instructions % poll_interval == 0)
            poll();
    }
    timing.cycles = core.cycles();
    for (const auto& [pc, word] : words)
        timing.lines.push_back({counts[pc / instruction_size], pc, backend.disassemble(word, pc)});
    return timing;
}

std::string Timing::report() const {
    std::string text = fmt::format("{:>7}  {:<28}{:>10}{:>10}  stalls\n", "address", "instruction", "runs", "paired");
    const auto add = [&](const std::string& place, const std::string& what, const Counts& counts) {
        text += fmt::format("{:>7}  {:<28}{:10}{:10}", place, what, counts.instructions, counts.paired);
        const std::string stalls = stalls_of(counts);
        text += (stalls.empty() ? "" : "  ") + stalls + "\n";
    };
    for (const Line& line : lines)
        add(fmt::format("{:x}", line.address), line.text, line);
    add("", fmt::format("{} cycles", cycles), total);
    return text;
}

} // namespace cellar::synth
