// Runs, their memory, their timing, and streams as files.
#include "support/tools.h"

#include <cellar/machine.h>
#include <cellar/synth.h>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>

namespace cellar::synth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto says(const char* text) { return testing::ThrowsMessage<Error>(HasSubstr(text)); }

class Running : public testing::Test {
protected:
    const Processor cell;
    Stream on_spu{spu::target()}, on_ppu{ppu::target()};
};

TEST_F(Running, PassesArgumentsAndResultsOfEachKind) {
    on_ppu << ppu::fadd(on_ppu.result(&ppu::f), on_ppu.parameter(1, &ppu::f), on_ppu.parameter(1, &ppu::f))
           << ppu::vmr(on_ppu.result(&ppu::v), on_ppu.parameter(2, &ppu::v))
           << ppu::neg(on_ppu.result(), on_ppu.parameter(0));
    const synth::Run run = cell.run({on_ppu, {7, 0.1, Quadword{1, 2, 3, 4}}});
    EXPECT_EQ(run.integer(), -7);
    EXPECT_EQ(run.real(), 0.2);
    EXPECT_THAT(run.vector(), ElementsAre(1, 2, 3, 4));
    on_spu << spu::fm(on_spu.result(), on_spu.parameter(0), on_spu.parameter(1));
    EXPECT_EQ(cell.run({on_spu, {1.5, -4.0}}).real(), -6);
}

TEST_F(Running, StartsEachRunAfresh) {
    const Register x = on_spu.acquire(), y = on_spu.acquire();
    on_spu << spu::lqa(y, 0x100) << spu::a(x, x, y) << spu::rchcnt(y, spu::channel::inbound_mailbox)
           << spu::a(on_spu.result(), x, y) << spu::ai(x, x, 9) << spu::stqa(x, 0x100);
    Job first(on_spu);
    first.mailbox = {1, 2};
    EXPECT_EQ(cell.run(first).integer(), 2);
    EXPECT_EQ(cell.run(on_spu).integer(), 0);
}

TEST_F(Running, RunsNewCodeWhereCompiledCodeWas) {
    const Processor eager(Options{.cache = false, .eager_jit = true});
    for (Stream code : {on_spu, on_ppu}) {
        for (const int step : {1, 2}) {
            code.reset();
            Variable sum(code, code.result(), Type::i32);
            for ([[maybe_unused]] const Variable& n : count(code, 50'000))
                sum += step;
            EXPECT_EQ(eager.run(code).integer(), 50'000 * step);
            EXPECT_EQ(eager.run(code).integer(), 50'000 * step);
        }
    }
}

TEST_F(Running, SuspendsResumesAndCancels) {
    on_spu << spu::ai(on_spu.result(), on_spu.result(), 1) << spu::br(on_spu.entry());
    on_ppu << ppu::addi(on_ppu.result(), on_ppu.result(), 1) << ppu::b(on_ppu.entry());
    for (const Stream& code : {on_spu, on_ppu}) {
        const synth::Run run = cell.start(code);
        EXPECT_THAT([&] { run.integer(); }, says("still going"));
        run.suspend();
        const std::uint64_t before = run.instructions();
        EXPECT_THAT([&] { run.join(); }, says("is suspended"));
        EXPECT_EQ(run.instructions(), before);
        for (; run.instructions() == before; run.suspend())
            run.resume(), sched_yield();
        run.resume();
        run.cancel();
        run.join();
        EXPECT_TRUE(run.done() && run.cancelled());
        EXPECT_THROW(cell.run(code, []() -> bool { throw std::logic_error("enough"); }), std::logic_error);
    }
}

TEST_F(Running, ReportsFaultsAndGoesOn) {
    on_ppu << ppu::lwz(on_ppu.result(), 8, on_ppu.parameter(0));
    EXPECT_THAT([&] { cell.run(on_ppu); }, says("lwz r3,8(r3)\n  cannot read: address 0x8 is not mapped"));
    EXPECT_EQ(cell.run({on_ppu, {cell.allocate(16)}}).integer(), 0);
    on_spu << spu::lnop() << on_spu.label("fetching");
    spu::dma(on_spu, spu::command::get, 0, on_spu.parameter(0), 16, 0);
    EXPECT_THAT([&] { cell.start(on_spu).join(); }, says("in fetching+"));
    EXPECT_THAT([&] { cell.time(on_spu); }, says("address 0x0 is not mapped"));
    EXPECT_THAT([&] { cell.run({on_spu, {Processor().allocate(16)}}); }, says("another processor"));
    EXPECT_THAT([&] { spu::dma(on_spu, spu::command::get, 0, 0x1000, 20000, 0); }, says("16384"));
}

TEST_F(Running, TalksThroughMailboxesAndFindsDeadlock) {
    const Register x = on_spu.acquire(), y = on_spu.acquire();
    for ([[maybe_unused]] const Variable& n : count(on_spu, 10))
        on_spu << spu::rdch(x, spu::channel::inbound_mailbox) << spu::wrch(spu::channel::outbound_mailbox, x);
    on_spu << spu::rdch(y, spu::channel::signal2) << spu::wrch(spu::channel::interrupt_mailbox, y);
    EXPECT_THAT([&] { cell.run(on_spu); }, says("deadlock"));

    const synth::Run run = cell.start(on_spu);
    EXPECT_THAT([&] { run.receive(); }, says("deadlock"));
    for (std::uint32_t n = 0; n < 10; ++n)
        run.send(n);
    EXPECT_EQ(run.receive(), 0);
    EXPECT_THAT([&] { run.join(); }, says("deadlock"));
    run.signal(2, 99);
    run.join();
    for (std::uint32_t n = 1; n < 10; ++n)
        EXPECT_EQ(run.receive(), n);
    EXPECT_EQ(run.receive(Mailbox::interrupt), 99);
    EXPECT_THAT([&] { run.receive(); }, says("has ended"));
}

TEST_F(Running, LetsThePpuReachAnSpe) {
    on_spu << spu::rdch(on_spu.result(), spu::channel::signal1);
    on_ppu << ppu::stw(on_ppu.parameter(1), 0, on_ppu.parameter(0));
    const synth::Run waiter = cell.start(on_spu);
    cell.run({on_ppu, {std::int64_t{waiter.address() + spe_window::signal1}, 77}});
    waiter.join();
    EXPECT_EQ(waiter.integer(), 77);
}

TEST_F(Running, KeepsABufferThatIsDroppedMeanwhile) {
    on_spu << spu::rdch(on_spu.result(), spu::channel::signal1);
    spu::transfer(on_spu, spu::command::get, 0, on_spu.parameter(0), 16);
    on_spu << spu::lqa(on_spu.result(), 0);
    std::shared_ptr<Buffer> buffer = cell.allocate(16);
    buffer->bytes()[3] = 5;
    const std::uint32_t address = buffer->address();
    const synth::Run run = cell.start({on_spu, {std::int64_t{address}}});
    buffer.reset();
    EXPECT_NE(cell.allocate(16)->address(), address);
    run.signal(1, 0);
    run.join();
    EXPECT_EQ(run.integer(), 5);
    EXPECT_EQ(cell.allocate(16)->address(), address);
}

TEST_F(Running, MergesTheHostsChangesWithTheProgramsOwn) {
    std::vector<std::uint32_t> words{1, 2, 3, 4, 5, 6, 7, 8};
    const std::uint32_t address = on_spu.use(cell.lend(std::span(words)));
    on_spu << spu::rdch(on_spu.result(), spu::channel::signal1);
    spu::transfer(on_spu, spu::command::put, 0, address, 16);
    const synth::Run run = cell.start(on_spu);
    words[7] = 80;
    run.signal(1, 0);
    run.join();
    EXPECT_THAT(words, ElementsAre(0, 0, 0, 0, 5, 6, 7, 80));
    EXPECT_THAT([&] { on_spu.elf(); }, says("address of a buffer"));
}

TEST_F(Running, NamesEachStall) {
    const Register x = on_spu.acquire(), y = on_spu.acquire();
    const Label next = on_spu.label();
    on_spu << spu::fa(x, x, x) << spu::lnop() << spu::fa(x, x, x) << spu::br(next) << next << spu::dfa(y, y, y)
           << spu::il(x, 1);
    spu::transfer(on_spu, spu::command::get, 0, on_spu.parameter(0), 16384);
    const Timing timing = cell.time({on_spu, {cell.allocate(16384)}});
    EXPECT_EQ(timing.lines[1].paired, 1);
    EXPECT_EQ(timing.lines[2].stalls[Timing::dependency], 5);
    EXPECT_EQ(timing.lines[4].stalls[Timing::branch], 17);
    EXPECT_EQ(timing.lines[5].stalls[Timing::busy], 6);
    EXPECT_GT(timing.total.stalls[Timing::channel], 16384 / 8);
    const Timing::Counts& total = timing.total;
    EXPECT_EQ(timing.cycles,
              std::accumulate(total.stalls.begin(), total.stalls.end(), total.instructions - total.paired));
}

TEST_F(Running, SavesWhatCellarRunAndEmbedspuTake) {
    const test::Scratch scratch;
    for (const Stream& code : {on_spu, on_ppu}) {
        Variable sum(code, code.result(), Type::i32);
        Loop loop = count(code, 10);
        loop.parallel = true;
        for (const Variable& n : loop)
            sum += n;
    }
    spu::write_channel(on_spu, spu::channel::outbound_mailbox, on_spu.result());
    on_spu << spu::stop(0x2007);
    on_ppu << ppu::blr();
    on_spu.save(scratch / "spu");
    on_ppu.save(scratch / "ppu");
    EXPECT_EQ(test::run_command({test::tool("cellar"), "run", scratch / "ppu"}).status, 45);
    const test::Outcome alone = test::run_command({test::tool("cellar"), "run", "--cycles", scratch / "spu"});
    EXPECT_EQ(alone.status, 7);
    EXPECT_EQ(alone.out, "0x0000002d\n");
    EXPECT_THAT(alone.err, HasSubstr(fmt::format("cycles: {}\n", cell.time(on_spu).cycles)));

    test::write_file(scratch / "main.c", R"(
        #include <libspe2.h>
        extern spe_program_handle_t stream;
        int main(void) {
            spe_context_ptr_t spe = spe_context_create(0, 0);
            unsigned entry = SPE_DEFAULT_ENTRY, word = 0;
            spe_program_load(spe, &stream);
            spe_context_run(spe, &entry, 0, 0, 0, 0);
            spe_out_mbox_read(spe, &word, 1);
            return word;
        })");
    const test::Outcome embedded = test::run_command(
        {"bash", "-c",
         "cd $1; PATH=$0:$PATH; ppu-embedspu stream spu spu.o && ppu-gcc main.c spu.o -lspe2 && cellar run a.out",
         test::tool("cellar").parent_path(), scratch.path()});
    EXPECT_EQ(embedded.status, 45) << embedded.err;

    EXPECT_THAT([&] { on_spu.save(scratch / "missing" / "spu"); }, says("No such file"));
}

} // namespace
} // namespace cellar::synth
