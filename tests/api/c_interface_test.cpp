#include "support/tools.h"

#include <cellar/cellar.h>

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <thread>

namespace cellar::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

#define EXPECT_OK(call) EXPECT_EQ(call, CELLAR_OK) << error.message

/// Gets 16 bytes from the low half of argp, and sends their first word to the outbound mailbox.
constexpr std::string_view fetch = R"(
    rotqbyi $4, $4, 4; il $5, 0x1000; il $6, 16; il $7, 1; il $8, 0x40
    wrch $ch16, $5; wrch $ch18, $4; wrch $ch19, $6; wrch $ch20, $7; wrch $ch21, $8
    il $9, 2; wrch $ch22, $9; wrch $ch23, $9; rdch $9, $ch24
    lqa $9, 0x1000; wrch $ch28, $9; stop 0x2000)";

class CInterface : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(cellar_machine_create(nullptr, &machine, &error), CELLAR_OK);
        ASSERT_EQ(cellar_machine_add_spe(machine, &spe, &error), CELLAR_OK);
    }

    ~CInterface() override {
        cellar_machine_destroy(machine);
        cellar_program_destroy(program);
    }

    void load(std::string_view source, uint64_t argp = 0) {
        const auto elf = assemble(source);
        cellar_program_destroy(std::exchange(program, nullptr));
        EXPECT_OK(cellar_program_parse(elf.data(), elf.size(), &program, &error));
        EXPECT_OK(cellar_spe_load(spe, program, 0, argp, 0, &error));
    }

    cellar_stop run(uint64_t instructions = CELLAR_UNBOUNDED) {
        cellar_stop stop{};
        EXPECT_OK(cellar_spe_run(spe, instructions, &stop, &error));
        return stop;
    }

    uint32_t preferred_slot(unsigned number) {
        uint32_t words[4]{};
        EXPECT_OK(cellar_spe_get_register(spe, number, words, &error));
        return words[0];
    }

    std::optional<uint32_t> outbound() {
        uint32_t word = 0;
        return cellar_spe_read_outbound_mailbox(spe, &word) ? std::optional(word) : std::nullopt;
    }

    cellar_error error{};
    cellar_machine* machine = nullptr;
    cellar_spe* spe = nullptr;
    cellar_program* program = nullptr;
};

TEST_F(CInterface, DescribesAProgram) {
    load("lnop; .globl _start; .type _start, @function; _start: il $3, 7; stop 0x2000; .size _start, 8");
    uint32_t address = 0;
    EXPECT_OK(cellar_program_symbol(program, "_start", &address, &error));
    EXPECT_EQ(address, 4);
    EXPECT_EQ(cellar_program_entry(program), 4);
    EXPECT_EQ(cellar_program_symbol(program, "absent", &address, &error), CELLAR_REFUSED);

    cellar_segment segment;
    ASSERT_TRUE(cellar_program_segment(program, 0, &segment));
    EXPECT_TRUE(segment.executable);
    EXPECT_EQ(std::memcmp(segment.bytes, cellar_spe_local_store(spe) + segment.address, segment.byte_count), 0);
    EXPECT_FALSE(cellar_program_segment(program, 99, &segment));

    char* text = nullptr;
    EXPECT_OK(cellar_program_locate(program, 8, &text, &error));
    EXPECT_THAT(text, HasSubstr("_start+0x4"));
    std::free(text);
    EXPECT_OK(cellar_program_disassemble(program, &text, &error));
    EXPECT_THAT(text, HasSubstr("stop"));
    std::free(text);
    EXPECT_THAT(cellar_version(), testing::ContainsRegex("^[0-9]+\\."));
}

TEST_F(CInterface, BadInputIsAStatusAndAMessage) {
    uint32_t words[4]{};
    EXPECT_EQ(cellar_program_read(std::string(5000, 'x').c_str(), &program, &error), CELLAR_REFUSED);
    EXPECT_EQ(std::strlen(error.message), sizeof error.message - 1);
    EXPECT_EQ(cellar_program_parse("junk", 4, &program, nullptr), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_load(spe, program, 0, 0, 0, &error), CELLAR_REFUSED);
    EXPECT_THAT(error.message, HasSubstr("NULL"));
    EXPECT_EQ(cellar_machine_create("--engine steam", &machine, &error), CELLAR_REFUSED);
    EXPECT_THAT(error.message, HasSubstr("steam"));
    EXPECT_EQ(error.exit_status, 125);
    EXPECT_EQ(cellar_machine_wait(nullptr, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_machine_end_outside_calls(machine, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_get_register(spe, 128, words, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_write_signal(spe, 3, 0, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_write_local_store(spe, CELLAR_LOCAL_STORE_SIZE - 1, words, 2, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_restore(spe, words, sizeof words, &error), CELLAR_REFUSED);
    EXPECT_EQ(cellar_spe_console_send(spe, 1, &error), CELLAR_REFUSED);
}

TEST_F(CInterface, RunsARawImageAndRestoresIt) {
    const uint8_t code[] = {0x1c, 0x00, 0x41, 0x83, 0x00, 0x00, 0x00, 0x42}; // ai $3, $3, 1; stop 0x42
    const uint32_t value[4] = {10, 20, 30, 40};
    EXPECT_OK(cellar_spe_write_local_store(spe, 0x100, code, sizeof code, &error));
    EXPECT_OK(cellar_spe_set_register(spe, 3, value, &error));
    EXPECT_OK(cellar_spe_set_pc(spe, 0x100, &error));
    void* state = nullptr;
    size_t size = 0;
    EXPECT_OK(cellar_spe_save(spe, &state, &size, &error));

    EXPECT_EQ(run(1).reason, CELLAR_PAUSED);
    EXPECT_EQ(run().reason, CELLAR_SIGNALLED);
    EXPECT_EQ(cellar_spe_last_stop(spe).code, 0x42);
    EXPECT_EQ(preferred_slot(3), 11);
    EXPECT_EQ(cellar_spe_instructions(spe), 1);
    EXPECT_LE(cellar_spe_compiled_instructions(spe), 1);
    EXPECT_EQ(cellar_spe_cycles(spe), 0);

    EXPECT_OK(cellar_spe_restore(spe, state, size, &error));
    std::free(state);
    EXPECT_EQ(cellar_spe_pc(spe), 0x100);
    EXPECT_EQ(preferred_slot(3), 10);
}

TEST_F(CInterface, MapsMemory) {
    alignas(128) static constexpr uint8_t constant[128] = {1, 2, 3, 4};
    alignas(128) uint8_t lent[128]{};
    void* allocated = nullptr;
    EXPECT_OK(cellar_machine_map_read_only(machine, 0x10000, constant, sizeof constant, &error));
    EXPECT_OK(cellar_machine_map(machine, 0x20000, lent, sizeof lent, &error));
    EXPECT_OK(cellar_machine_allocate(machine, 0x30000, 128, &allocated, &error));
    EXPECT_OK(cellar_machine_map_spe(machine, 0x100000, spe, &error));
    EXPECT_EQ(cellar_machine_allocate(machine, 0x30000, 128, nullptr, &error), CELLAR_REFUSED);

    load(fetch, 0x10000);
    EXPECT_EQ(run().reason, CELLAR_EXITED);
    EXPECT_EQ(outbound(), 0x01020304);
    for (const uint64_t address : {0x20000, 0x30000, 0x102000}) {
        const cellar_dma put{0x20, 0x1000, address, 16, 0};
        EXPECT_OK(cellar_spe_proxy_dma(spe, &put, &error));
    }
    EXPECT_THAT((std::array{lent[3], static_cast<uint8_t*>(allocated)[3], cellar_spe_local_store(spe)[0x2003]}),
                ElementsAre(4, 4, 4));

    EXPECT_OK(cellar_machine_unmap(machine, 0x10000, &error));
    load(fetch, 0x10000);
    EXPECT_OK(cellar_machine_start(machine, spe, &error));
    EXPECT_EQ(cellar_machine_wait(machine, &error), CELLAR_FAULT);
    EXPECT_GT(error.exit_status, 128);
}

TEST_F(CInterface, WaitsForAnOutsideCaller) {
    load("rdch $2, $ch29; rdch $3, $ch3; a $2, $2, $3; wrch $ch30, $2; stop 0x2000");
    EXPECT_OK(cellar_spe_set_signal_or_mode(spe, 1, true, &error));
    EXPECT_OK(cellar_spe_write_signal(spe, 1, 1, &error));
    EXPECT_OK(cellar_spe_write_signal(spe, 1, 2, &error));
    EXPECT_OK(cellar_machine_begin_outside_calls(machine, &error));
    EXPECT_OK(cellar_machine_start(machine, spe, &error));
    const std::jthread caller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        cellar_spe_write_inbound_mailbox(spe, 39);
        cellar_spe_wake(spe);
        cellar_machine_end_outside_calls(machine, nullptr);
    });
    EXPECT_OK(cellar_machine_wait(machine, &error));
    uint32_t word = 0;
    EXPECT_TRUE(cellar_spe_read_interrupt_mailbox(spe, &word));
    EXPECT_EQ(word, 42);
}

TEST_F(CInterface, ChannelHooksAnswerWaitAndFail) {
    cellar_answer answer = CELLAR_WAIT;
    cellar_hooks hooks{.context = &answer, .channels = {1 << 3 | 1 << 28}};
    hooks.count_channel = hooks.read_channel = [](void* context, cellar_spe*, unsigned, uint32_t* value) {
        *value = 5;
        return *static_cast<cellar_answer*>(context);
    };
    hooks.write_channel = [](void*, cellar_spe*, unsigned, uint32_t) { return CELLAR_FAIL; };
    EXPECT_OK(cellar_spe_set_hooks(spe, &hooks, &error));
    load("rdch $2, $ch3; rchcnt $3, $ch3; rchcnt $4, $ch4; wrch $ch28, $2");
    EXPECT_EQ(run().reason, CELLAR_WAITING);
    answer = CELLAR_DONE;
    EXPECT_THAT(run().message, HasSubstr("CELLAR_FAIL"));
    EXPECT_THAT((std::array{preferred_slot(2), preferred_slot(3), preferred_slot(4)}), ElementsAre(5, 5, 0));
}

TEST_F(CInterface, HooksMoveDataAndChangeAStop) {
    cellar_hooks hooks{};
    hooks.dma = [](void*, cellar_spe* spe, const cellar_dma* dma) {
        const uint8_t bytes[] = {uint8_t(dma->command), uint8_t(dma->address), uint8_t(dma->size), uint8_t(dma->tag)};
        cellar_spe_write_local_store(spe, dma->local_address, bytes, sizeof bytes, nullptr);
        return CELLAR_DONE;
    };
    hooks.stop = [](void*, cellar_spe*, cellar_stop* stop) {
        stop->exit_status = 9;
        return CELLAR_PASS;
    };
    EXPECT_OK(cellar_spe_set_hooks(spe, &hooks, &error));
    load(fetch, 0x80);
    EXPECT_EQ(run().exit_status, 9);
    EXPECT_EQ(outbound(), 0x40801001);

    EXPECT_OK(cellar_spe_set_hooks(spe, nullptr, &error));
    load(fetch, 0x80);
    EXPECT_EQ(run().reason, CELLAR_FAULTED);
}

TEST_F(CInterface, TheConsoleStandsBehindHooksUntilClosed) {
    const Scratch scratch;
    const cellar_console_options options{.out = std::fopen((scratch / "out").c_str(), "w")};
    if (!options.out)
        FAIL();
    const cellar_hooks hooks{
        .stop = [](void*, cellar_spe*, cellar_stop* stop) { return stop->code == 1 ? CELLAR_DONE : CELLAR_PASS; }};
    EXPECT_OK(cellar_spe_open_console(spe, &options, &error));
    EXPECT_OK(cellar_spe_set_hooks(spe, &hooks, &error));
    load("stop 1; rdch $2, $ch29; wrch $ch28, $2; rdch $2, $ch3");
    EXPECT_OK(cellar_spe_console_send(spe, 6, &error));
    EXPECT_OK(cellar_machine_start(machine, spe, &error));
    EXPECT_EQ(cellar_machine_wait(machine, &error), CELLAR_REFUSED);
    EXPECT_EQ(read_file(scratch / "out"), "0x00000006\n");

    EXPECT_OK(cellar_spe_close_console(spe, &error));
    std::fclose(options.out);
    load("stop 1; il $2, 7; wrch $ch28, $2; stop 0x2000");
    EXPECT_EQ(run().reason, CELLAR_EXITED);
    EXPECT_EQ(outbound(), 7);
}

} // namespace
} // namespace cellar::test
