// Every mnemonic, with random operands and those at the ends of each range, against GNU as.
#include "support/random.h"
#include "support/tools.h"

#include <cellar/synth.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>
#include <set>

namespace cellar::synth {
namespace {

using Kind = Field::Kind;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Case {
    std::string text;
    std::uint32_t word;
};

std::int64_t pick(test::Random& random, const Field& field, unsigned round) {
    const std::int64_t steps = (field.most - field.least) / field.multiple;
    return field.least + field.multiple * (round == 0 ? 0 : round == 1 ? steps : random.below(steps + 1));
}

/// GNU as refuses some operands that the hardware takes, so those are narrowed.
Field as_assembler_allows(const Form& form, Field field, std::size_t index) {
    if (form.target == &spu::target()) {
        if (field.kind == Kind::number && field.least == -64)
            field.least = 0, field.most = form.name.ends_with("bii") ? 7 : 15;
        if (form.name.starts_with("rot") && form.name.find('m') != std::string::npos && field.kind == Kind::number)
            field.least = -7, field.most = 0;
    } else if (form.name.starts_with("bc") && form.required > 1 && index == 0) {
        field.least = 4, field.most = 12, field.multiple = 8;
    } else if (form.name == "mtcrf" && index == 0) {
        field.least = 3, field.most = 255, field.multiple = 4; // It would make one field an mtocrf.
    } else if (field.kind == Kind::number && form.name.ends_with("swi") && form.name[0] != 'c') {
        field.least = 1, field.most = 4;
    } else if (field.bank == &ppu::r && form.name[0] == 'l' && form.required == 3) {
        // A load may not overwrite its own address.
        field.least = index ? 1 : 16, field.most = index ? 15 : 31;
    }
    return field;
}

Case make_case(test::Random& random, const Form& form, unsigned round) {
    const bool is_spu = form.target == &spu::target();
    std::string name = form.name.substr(0, form.name.find('_'));
    const bool dotted = std::set<std::string>{"addic_", "andi_", "andis_", "stwcx_", "stdcx_"}.contains(form.name);
    std::vector<Operand> operands;
    std::vector<std::string> texts;
    for (const Field& field : std::span(form.fields).first(form.positional)) {
        const std::int64_t number = pick(random, as_assembler_allows(form, field, texts.size()), round);
        operands.push_back(field.bank ? Operand((*field.bank)[number]) : Operand(number));
        const bool is_channel = is_spu && field.most == 127 && field.least == 0 && !field.bank && !field.bias;
        texts.push_back(field.kind == Kind::distance && !(form.bits & form.absolute_bit) ? fmt::format(".{:+}", number)
                        : is_channel ? fmt::format("${}{}", name.ends_with("spr") ? "sp" : "ch", number)
                                     : fmt::format("{}{}", is_spu && field.bank ? "$" : "", number));
    }
    if (texts.size() == 3 && form.fields[0].bank && !form.fields[1].bank && form.fields[2].bank)
        texts = {texts[0], fmt::format("{}({})", texts[1], texts[2])};
    for (const auto& [flag, letter] :
         {std::pair(ppu::OE, 'o'), {ppu::Rc, '.'}, {ppu::LK, 'l'}, {spu::D, 'd'}, {spu::C, 'c'}}) {
        if (std::ranges::count(form.fields, flag.name, &Field::name) && !(form.bits & 1 && letter == 'l') &&
            !(form.bits & form.absolute_bit) && random.one_in(2)) {
            operands.emplace_back(flag);
            name += letter;
        }
    }
    return {fmt::format("{}{} {}", name, dotted ? "." : "", fmt::join(texts, ",")), encode(form, operands).item.word};
}

void compare_with_assembler(const Target& target, const std::string& prefix, const std::set<std::string>& left_out) {
    test::Random random(1);
    std::vector<Case> cases;
    std::string source;
    for (const Form& form : target.forms)
        for (unsigned round = 0; round < test::cases(8) && !left_out.contains(form.name); ++round)
            source += cases.emplace_back(make_case(random, form, round)).text + "\n";
    const test::Scratch scratch;
    test::write_file(scratch / "all.s", source);
    const test::Outcome outcome =
        test::run_command({test::tool(prefix + "as"), "-o", scratch / "all.o", scratch / "all.s"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    test::run_command({test::tool(prefix + "objcopy"), "-Obinary", "-j.text", scratch / "all.o", scratch / "all"});
    const std::string bytes = test::read_file(scratch / "all");
    ASSERT_GE(bytes.size(), 4 * cases.size());
    for (std::size_t n = 0; n < cases.size(); ++n) {
        std::uint32_t word = 0;
        std::memcpy(&word, &bytes[4 * n], 4);
        EXPECT_EQ(fmt::format("{:08x}", cases[n].word), fmt::format("{:08x}", __builtin_bswap32(word)))
            << cases[n].text;
    }
}

TEST(Encoding, AgreesWithTheSpuAssembler) {
    // The assembler leaves a call's distance to the linker.
    compare_with_assembler(spu::target(), "spu-", {"brsl"});
}

TEST(Encoding, AgreesWithThePowerPcAssembler) {
    // The table gives the kernel's instructions no operands, for all that a program can do with them is fault.
    // The assembler turns mftb into mfspr.
    compare_with_assembler(ppu::target(), "ppu-",
                           {"mfmsr", "mtmsr", "mtmsrd", "tlbie", "slbie", "mftb", "mftbl", "mftbu"});
}

TEST(Encoding, RefusesANumberJustOutsideEachRange) {
    for (const Target* target : {&spu::target(), &ppu::target()}) {
        for (const Form& form : target->forms) {
            std::vector<Operand> good;
            for (const Field& field : std::span(form.fields).first(form.positional))
                good.push_back(field.bank ? Operand((*field.bank)[field.most]) : Operand(field.most));
            for (std::size_t n = 0; n < good.size(); ++n) {
                const Field& field = form.fields[n];
                for (const std::int64_t bad :
                     {field.least - field.multiple, field.most + field.multiple, field.least + 1}) {
                    std::vector<Operand> operands = good;
                    operands[n] = bad;
                    if (bad != field.least + field.multiple || field.bank)
                        EXPECT_THROW(encode(form, operands), Error) << form.usage() << " " << bad;
                }
            }
        }
    }
}

TEST(Encoding, SaysWhatIsWrong) {
    const auto says = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
    Stream code(ppu::target()), other(ppu::target());
    const Register x = code.acquire(), real = code.acquire(&ppu::f), gone = code.acquire();
    code.release(gone);
    EXPECT_THAT([&] { ppu::addi(x, x, 32768); }, says("operand 3 of addi cannot be 32768: it takes -32768 to 32767"));
    EXPECT_THAT([&] { ppu::addi(x, real, 1); }, says("cannot be the float register f31"));
    EXPECT_THAT([&] { ppu::addi(x, x); }, says("takes 3 operands, not 2"));
    EXPECT_THAT([&] { ppu::addi(x, x, 1, ppu::Rc); }, says("has no flag 'Rc'"));
    EXPECT_THAT([&] { ppu::lwzu(x, 4, ppu::r[0]); }, says("but r0"));
    EXPECT_THAT([&] { code << ppu::mr(x, gone); }, says("r30 has been released"));
    EXPECT_THAT([&] { other << ppu::mr(x, x); }, says("belongs to another stream"));
    EXPECT_THAT([&] { code << spu::lnop(); }, says("this stream is for the PPU"));
    EXPECT_THAT([&] { code << code.exit(); }, says("bound already"));
    EXPECT_EQ(code.size(), 0);
    code << ppu::b(code.label("lost"));
    EXPECT_THAT([&] { code.words(); }, says("encoding_test.cpp:"));
    EXPECT_THAT(code.listing(), HasSubstr("48000000  b "));
}

TEST(Encoding, RefusesCodeThatDoesNotFit) {
    Stream code(spu::target());
    const Label far = code.label();
    code << spu::hbrr(far, far);
    for (int n = 0; n < 300; ++n)
        code << spu::nop();
    code << far;
    EXPECT_THAT([&] { code.words(); }, ThrowsMessage<Error>(HasSubstr("cannot reach 1204 bytes")));
    code.replace(0, spu::lnop());
    EXPECT_EQ(code.words().size(), 302);
    code.reserve_local(255 * 1024);
    EXPECT_THAT([&] { code.words(); }, ThrowsMessage<Error>(HasSubstr("do not fit")));
}

} // namespace
} // namespace cellar::synth
