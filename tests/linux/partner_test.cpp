// A PPE program and an SPE in one machine, joined by an extension of the test's own.
#include "machine/spu/element.h"
#include "support/rig.h"
#include "system/linux/kernel.h"

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class OneSpe final : public os::Extension {
public:
    OneSpe(machine::Chip& chip, const std::string& source) : program_(Rig::build(source)), spe_(0, chip) {}

    i64 serve(os::Thread& thread, u32 /*call*/) override {
        spe_.load(program_, 0, thread.argument(0), 0);
        thread.process.chip.scheduler->start(spe_);
        return thread.memory.map_device(spe_, spe_window::size);
    }

private:
    Program program_;
    spu::Element spe_;
};

class Partner : public InModes {
protected:
    /// The SPE's code finds the program's line in $4, and may move it with `on_line COMMAND`.
    static int run(const std::string& scene, const std::string& source) {
        os::Process process({options(), PROGRAMS "/partner.powerpc", {"partner", scene}});
        process.extend(os::first_extension_call, 1, std::make_unique<OneSpe>(process.chip, R"(
.macro on_line command
    channel 16, 0x8000; wrch $ch18, $4; channel 19, 128; channel 21, \command; rdch $5, $ch27
.endm
    rotqbyi $4, $4, 4
)" + source));
        process.chip.scheduler->start(*process.kernel->threads.living().at(0));
        try {
            process.chip.scheduler->wait();
        } catch (const os::Exit& exit) {
            return exit.status;
        }
        return -1;
    }
};

constexpr const char* await_lost_reservation =
    "channel 1, 0x400; on_line GETLLAR; channel 28, 0; rdch $5, $ch0; channel 28, 7; exit";

TEST_P(Partner, LosesNoAtomicUpdate) {
    EXPECT_EQ(run("count", R"(
    il $6, 2000; channel 28, 0
1:  on_line GETLLAR; lqa $7, 0x8000; ai $7, $7, 1; stqa $7, 0x8000; on_line PUTLLC; brnz $5, 1b
    ai $6, $6, -1; brnz $6, 1b
    channel 28, 0; exit)"),
              0);
}

TEST_P(Partner, StoresBreakReservations) {
    EXPECT_EQ(run("rewrite", await_lost_reservation), 7);
    EXPECT_EQ(run("write", await_lost_reservation), 7);
}

TEST_P(Partner, PollsAMappedMailbox) {
    EXPECT_EQ(run("echo", "1: rdch $5, $ch29; ai $5, $5, 1; wrch $ch28, $5; br 1b"), 0);
}

TEST_P(Partner, GivesLocalStoreToSystemCalls) { EXPECT_EQ(run("store", "exit"), 0); }

TEST_P(Partner, DeadlockNamesBoth) {
    EXPECT_THAT([] { run("nothing", await_lost_reservation); },
                ThrowsMessage<Error>(AllOf(HasSubstr("PPE thread 0"), HasSubstr("spins"), HasSubstr("SPE 0"))));
}

TEST_P(Partner, DmaHeedsTheProgramsPages) {
    EXPECT_THAT([] { run("constant", "on_line PUTLLUC; exit"); }, ThrowsMessage<Error>(HasSubstr("is read-only")));
    EXPECT_THAT([] { run("unmap", "channel 28, 0; 1: on_line PUTLLUC; br 1b"); },
                ThrowsMessage<Error>(HasSubstr("mapped")));
}

IN_MODES(Partner, interpreter, cycle_model);

} // namespace
} // namespace cellar::test
