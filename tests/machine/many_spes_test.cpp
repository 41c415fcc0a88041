// More SPEs than threads, working together.
#include "support/rig.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

namespace cellar::test {
namespace {

constexpr std::uint64_t windows = 0xf0000000, window_stride = 0x100000;

class ManySpes : public InModes {
protected:
    static Options on_threads(unsigned threads) {
        Options chosen = options();
        chosen.threads = threads;
        return chosen;
    }

    /// Each gets its number in $3, and the address of the next one's window in $4.
    static std::vector<Spe*> start_all(Rig& rig, unsigned count, std::string_view source) {
        const Program program = Rig::build(source);
        std::vector<Spe*> spes;
        for (unsigned n = 0; n < count; ++n) {
            Spe& spe = *spes.emplace_back(&rig.machine.add_spe());
            spe.load(program);
            spe.set_register(3, {n});
            spe.set_register(4, {static_cast<std::uint32_t>(windows + (n + 1) % count * window_stride)});
            rig.machine.map_spe(windows + n * window_stride, spe);
        }
        for (Spe* spe : spes)
            rig.machine.start(*spe);
        return spes;
    }
};
IN_MODES(ManySpes, interpreter, jit_best, cycle_model);

constexpr std::string_view increments = R"(
    il $5,2000
    1: atomic GETLLAR, 0x8000, MAIN
    lqa $6,0x8000; ai $6,$6,1; stqa $6,0x8000; stqa $6,0x8070
    atomic PUTLLC, 0x8000, MAIN, $7; brnz $7,1b
    ai $5,$5,-1; brnz $5,1b; exit)";

TEST_P(ManySpes, AtomicIncrementsAreNeverLost) {
    std::vector<std::vector<std::uint64_t>> clocks(2);
    for (auto& clock : clocks) {
        Rig rig(on_threads(3));
        const auto spes = start_all(rig, 8, increments);
        rig.machine.wait();
        EXPECT_EQ(big_word(rig.memory, 0), 16000U);
        EXPECT_EQ(big_word(rig.memory, 124), 16000U);
        for (const Spe* spe : spes)
            clock.push_back(spe->cycles());
    }
    EXPECT_EQ(clocks[0], clocks[1]) << "the virtual clock is repeatable";
}

/// A count goes round a ring in local stores, and a signal or mailbox word says when it has arrived.
std::string ring(std::string_view wait, std::uint32_t doorbell) {
    return "il $5,100; brz $3,2f; 1: " + std::string(wait) + "; DOORBELL = " + std::to_string(doorbell) + R"(
        2: lqa $6,0x8000; ai $6,$6,1; stqa $6,0x8010
        ila $7,0x8000; a $7,$7,$4
        channel 16,0x8010; wrch $ch18,$7; channel 19,16; channel 21,PUT
        li $7,DOORBELL; a $7,$7,$4
        channel 16,0x802c; wrch $ch18,$7; channel 19,4; channel 21,SNDSIG+FENCE
        tags 1; ai $5,$5,-1; brnz $5,1b; exit)";
}

TEST_P(ManySpes, RingGoesRoundWhetherItsSpesBlockOrPoll) {
    const std::vector<std::string> programs{
        ring("rdch $6,$ch3", spe_window::signal1), ring("rchcnt $6,$ch4; brz $6,1b; rdch $6,$ch4", spe_window::signal2),
        ring("ai $9,$9,1; rchcnt $6,$ch29; brz $6,1b; rdch $6,$ch29", spe_window::inbound_mailbox)};
    for (const std::string& program : programs) {
        for (const unsigned threads : {1, 2}) {
            Rig rig(on_threads(threads));
            const auto spes = start_all(rig, 16, program);
            rig.machine.wait();
            EXPECT_EQ(big_word(spes[0]->local_store(), 0x8000), 1600U);
        }
    }
}

// These spin on memory that another core writes, which is a race by intent; one thread keeps it defined.
TEST_P(ManySpes, SpinnersOnMemoryGiveWay) {
    Rig local(on_threads(1));
    const auto spes =
        start_all(local, 8, ring("lqa $6,0x8000; ceq $7,$6,$10; brnz $7,1b; lr $10,$6", spe_window::signal1));
    local.machine.wait();
    EXPECT_EQ(big_word(spes[0]->local_store(), 0x8000), 800U);

    for (const std::string read : {"atomic GETLLAR, 0x8000, MAIN", "dma GET, 0x8000, MAIN, 16; tags 1"}) {
        Rig rig(on_threads(1));
        start_all(rig, 8, "il $5,20; 1: " + read + R"(
            lqa $6,0x8000; andi $7,$6,7; ceq $7,$7,$3; brz $7,1b
            ai $6,$6,1; stqa $6,0x8000; dma PUT, 0x8000, MAIN, 16; tags 1
            ai $5,$5,-1; brnz $5,1b; exit)");
        rig.machine.wait();
        EXPECT_EQ(big_word(rig.memory, 0), 160U);
    }
}

TEST_P(ManySpes, DeadlockNamesEveryWaiter) {
    Rig rig(on_threads(2));
    start_all(rig, 3, "brz $3,1f; rdch $5,$ch3; 1: rchcnt $5,$ch29; brz $5,1b");
    EXPECT_THAT([&] { rig.machine.wait(); },
                testing::ThrowsMessage<Error>(testing::AllOf(
                    testing::HasSubstr("deadlock"), testing::HasSubstr("SPE 1 "), testing::HasSubstr("SPE 3 "))));
}

TEST_P(ManySpes, OneFaultEndsTheRunAndTheMachineCanGoOn) {
    Rig rig(on_threads(2), "exit");
    start_all(rig, 4, "heqi $3,3; 1: ai $5,$5,1; br 1b");
    EXPECT_THROW(rig.machine.wait(), Error);
    rig.finish();
}

TEST_P(ManySpes, AnOutsideCallerPreventsDeadlock) {
    Rig rig(on_threads(2), "1: rdch $3,$ch29; ai $3,$3,1; wrch $ch28,$3; clgti $4,$3,499; brz $4,1b; exit");
    std::uint32_t word = 0;
    std::thread host([&, promise = rig.machine.expect_outside_caller()] {
        while (word < 500) {
            rig.spe.write_inbound_mailbox(word);
            std::optional<std::uint32_t> answer;
            for (; !answer; std::this_thread::yield())
                answer = rig.spe.read_outbound_mailbox();
            word = *answer;
        }
    });
    rig.finish();
    host.join();
    EXPECT_EQ(word, 500U);
}

// The host races with the SPE on purpose in these two, which ThreadSanitizer would report.
#if !__has_feature(thread_sanitizer)
TEST_P(ManySpes, ConditionalWritesRespectTheHostsAtomics) {
    Rig rig(on_threads(1), "li $5,100000;" + std::string(increments.substr(increments.find("1:"))));
    const std::atomic_ref counter(*reinterpret_cast<std::uint32_t*>(rig.memory.data()));
    std::thread host([&] {
        for (int n = 0; n < 1'000'000; ++n)
            for (std::uint32_t seen = counter;
                 !counter.compare_exchange_weak(seen, __builtin_bswap32(__builtin_bswap32(seen) + 1));) {
            }
    });
    rig.finish();
    host.join();
    EXPECT_EQ(big_word(rig.memory, 0), 1'100'000U);
}

TEST_P(ManySpes, UndoneWorkLosesNothingThatTheHostWrote) {
    // The SPE empties a slot and then, for a message that is an extreme float, has its transaction fail.
    Rig rig(on_threads(1), R"(
        il $5,300
        1: lqa $3,0x8000; brz $3,1b; stqa $20,0x8000
        il $4,3000; 2: ai $4,$4,-1; brnz $4,2b
        fa $6,$3,$3; dsync; ai $5,$5,-1; brnz $5,1b; exit)");
    std::thread host([&, promise = rig.machine.expect_outside_caller()] {
        for (std::uint32_t n = 0; n < 300; ++n) {
            for (std::array<std::uint8_t, 4> slot{1}; slot[0]; std::this_thread::yield())
                rig.spe.read_local_store(0x8000, slot);
            rig.put_words(0x8000, std::array{n < 200 ? 0x3f800000U : 0x7f800000U});
        }
    });
    EXPECT_NO_THROW(rig.finish());
    host.join();
}
#endif

TEST_P(ManySpes, ReadersOfLocalStoreDoNotStarveIt) {
    Rig rig(on_threads(1), "li $3,500000; 1: ai $3,$3,-1; brnz $3,1b; exit");
    const auto read = [&rig](const std::stop_token& stop) {
        for (std::vector<std::uint8_t> bytes(16384); !stop.stop_requested();)
            rig.spe.read_local_store(0x8000, bytes);
    };
    const std::array readers{std::jthread(read), std::jthread(read), std::jthread(read)};
    rig.finish();
}

TEST_P(ManySpes, AStartedSpeCannotBeRunOrLoaded) {
    Rig rig(on_threads(1), "rdch $3,$ch29; exit");
    rig.machine.start(rig.spe);
    EXPECT_THROW(rig.spe.run(), Error);
    EXPECT_THROW(rig.load("exit"), Error);
    rig.spe.write_inbound_mailbox(1);
    rig.machine.wait();
}

TEST_P(ManySpes, APlainStoreWakesTheHolderOfAReservation) {
    Rig rig(options(), "channel 1,0x400; atomic GETLLAR, 0x8000, MAIN; rdch $3,$ch0; exit");
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    rig.memory[64] = 1;
    rig.finish();
    EXPECT_EQ(rig.word(3), 0x400U);
}

TEST_P(ManySpes, AMachineCanBeDestroyedWhileItRuns) {
    const auto held_by_hook = std::make_shared<int>();
    {
        Rig rig(on_threads(2), "1: stop 1; br 1b");
        rig.spe.set_hooks({.stop = [held_by_hook](Stop& /*stop*/) { return true; }});
        rig.machine.start(rig.spe);
        start_all(rig, 4, "1: ai $5,$5,1; br 1b");
    }
    EXPECT_EQ(held_by_hook.use_count(), 1);
}

} // namespace
} // namespace cellar::test
