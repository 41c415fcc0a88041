// The cycle model says when each instruction issues. This watches its clock, and names the cause of each gap.
#include "machine/spu/dma_rules.h"
#include "synth/spu/backend.h"
#include "synth/spu/core.h"

#include <map>

namespace cellar::synth {
namespace {

namespace isa = cellar::spu;

/// Its chip maps the whole of another's window, so the window's own pages must say what may be reached.
class TimedCore final : public spu::SpeCore {
public:
    TimedCore(machine::Chip& chip, const machine::Window& window) : SpeCore(0, chip), window_(window) {
        u8* bytes = window.space.memory;
        chip.bus.memory.map(0, {.size = cellar::ppu::device_base, .readable = bytes, .writable = bytes});
    }

private:
    u64 translate(const Dma& dma) const override {
        if (isa::dma::family(dma.command) != isa::dma::Family::ordering &&
            window_.first_without(machine::page::writable, dma.address, dma.size))
            machine::fault(SIGSEGV, "{}", window_.explain_failure(dma.address, dma.size, false));
        return dma.address;
    }

    const machine::Window& window_;
};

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

Timing spu::time_job(const Job& job, Options options, const machine::Window& window, const Poll& poll) {
    options.cycles = true;
    machine::Chip chip(options);
    TimedCore core(chip, window);
    core.take_job(job);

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
