// Allocated and scheduled code against the plain code, on random programs.
#include "support/random.h"

#include <cellar/synth.h>

#include <gmock/gmock.h>

namespace cellar::synth {
namespace {

using Kind = Field::Kind;

constexpr unsigned scratch_size = 256;

/// Writes the same program, for the same seed, into any stream. It leaves every register in main memory.
class Writer {
public:
    Writer(Stream code, unsigned seed)
        : code_(std::move(code)), random_(seed), is_spu_(&code_.target() == &spu::target()) {
        for (const Form& form : code_.target().forms)
            if (is_usable(form))
                forms_.push_back(&form);
        // Naming most of the registers outright leaves the allocator few.
        for (const Bank* bank : code_.target().banks)
            for (unsigned n = bank->first_free + 5; n < bank->count && code_.options().allocate && seed % 4; ++n)
                assign(code_, (*bank)[n], Value((*bank)[bank->result]));
        for (const Bank* bank : code_.target().banks)
            for (int n = 0; n < 10; ++n)
                registers_.push_back(random_variable(*bank));
    }

    void write() {
        const Value out = is_spu_ ? Value(0) : Value(code_.parameter(0));
        write_block(0);
        for (std::size_t n = 0; n < registers_.size(); ++n)
            store(code_, registers_[n], out, scratch_size + 16 * n);
        if (is_spu_)
            spu::transfer(code_, spu::command::put, 0, code_.parameter(0), 1024);
    }

private:
    /// Those that compute from registers and numbers alone.
    bool is_usable(const Form& form) const {
        const bool touches_memory =
            !is_spu_ && (form.name[0] == 'l' || form.name.starts_with("mf") || form.name.starts_with("div"));
        return form.effect == Effect::none && !form.fields.empty() && form.fields[0].writes && !touches_memory;
    }

    Variable random_variable(const Bank& bank) {
        if (&bank == &ppu::f)
            return {code_, Type::f64, random_.below(1000) / 8.0};
        if (&bank == &ppu::r)
            return {code_, Type::u32, random_.word()};
        std::vector<Number> lanes;
        for (const std::uint32_t word : random_.quadword(false))
            lanes.emplace_back(std::int64_t{word});
        return Variable::vector(code_, Type::u32, lanes);
    }

    Variable& any(const Bank* bank) {
        for (;;)
            if (Variable& variable = registers_[random_.below(registers_.size())]; variable.reg().bank == bank)
                return variable;
    }

    void write_instruction() {
        const Form& form = *forms_[random_.below(forms_.size())];
        std::vector<Operand> operands;
        for (const Field& field : std::span(form.fields).first(form.required))
            operands.push_back(field.bank ? Operand(any(field.bank).reg())
                                          : Operand(field.least + random_.below(field.most - field.least + 1) /
                                                                      field.multiple * field.multiple));
        code_ << encode(form, operands);
    }

    void write_block(unsigned depth) {
        const Bank* words = code_.target().banks[0];
        const Value memory = is_spu_ ? Value(0) : Value(code_.parameter(0));
        for (unsigned left = 1 + random_.below(depth ? 25 : 80); left > 0; --left) {
            const unsigned choice = random_.below(depth < 3 ? 24 : 20);
            if (choice < 14) {
                write_instruction();
            } else if (choice < 18) {
                const Variable& data = registers_[random_.below(registers_.size())];
                (choice % 2 ? load : store)(code_, data, memory, 16 * random_.below(4));
            } else if (choice == 18) {
                // A short life, and a branch by a number.
                Variable brief(code_, Type::u32, any(words) & 1);
                code_ << (is_spu_ ? spu::brz(brief, 8) : ppu::b(8));
                write_instruction();
                Variable& sum = any(words);
                sum = sum + brief;
                brief.release();
            } else if (choice == 19) {
                code_.align(4 << random_.below(3));
            } else if (choice < 22) {
                const Label skip = code_.label();
                branch_if(code_, any(words) & 4, skip, random_.one_in(2));
                write_block(depth + 1);
                code_ << skip;
            } else if (choice == 22) {
                for ([[maybe_unused]] const Variable& n : count(code_, 1 + random_.below(3)))
                    write_block(depth + 1);
            } else if (depth == 0) {
                write_call();
            }
        }
    }

    void write_call() {
        const Label routine = code_.label(), after = code_.label();
        const Register link = code_.acquire();
        code_ << (is_spu_ ? spu::br : ppu::b)(after) << routine;
        write_block(2);
        code_ << (is_spu_ ? spu::bi(link) : ppu::blr()) << after;
        for (int call = 0; call < 2; ++call) {
            code_ << (is_spu_ ? spu::brsl(link, routine) : ppu::bl(routine));
            write_instruction();
        }
        code_.release(link);
    }

    Stream code_;
    test::Random random_;
    bool is_spu_;
    std::vector<const Form*> forms_;
    std::vector<Variable> registers_;
};

std::vector<std::uint8_t> outcome(const Processor& cell, const Target& target, StreamOptions options, unsigned seed) {
    const Stream code(target, options);
    Writer(code, seed).write();
    std::vector<std::uint8_t> memory(1024, 0xff);
    cell.run({code, {cell.lend(std::span(memory))}});
    return memory;
}

TEST(Passes, KeepTheMeaningOfRandomPrograms) {
    const Processor cell(Options{.engine = Engine::interpreter, .limit = 1'000'000});
    for (unsigned seed = 0; seed < test::cases(200); ++seed) {
        const auto plain = outcome(cell, spu::target(), {}, seed);
        ASSERT_THAT(plain, testing::Contains(testing::Ne(0xff)));
        for (const StreamOptions options : {StreamOptions{true, false}, {false, true}, {true, true}})
            ASSERT_EQ(outcome(cell, spu::target(), options, seed), plain)
                << seed << ": " << options.allocate << options.schedule;
        ASSERT_EQ(outcome(cell, ppu::target(), {.allocate = true}, seed), outcome(cell, ppu::target(), {}, seed))
            << seed;
    }
}

TEST(Passes, HoldMoreValuesThanThereAreRegisters) {
    for (const Target* target : {&spu::target(), &ppu::target()}) {
        Stream code(*target, {.allocate = true});
        std::vector<Variable> all;
        all.reserve(500);
        for (int n = 0; n < 500; ++n)
            all.emplace_back(code, Type::i32, n);
        Variable sum(code, Type::i32, 0);
        for (const Variable& i : count(code, 1000))
            sum += i;
        for (const Variable& each : all)
            sum += each;
        assign(code, code.result(), sum);
        const synth::Run run = Processor().run(code);
        EXPECT_EQ(run.integer(), 999 * 1000 / 2 + 499 * 500 / 2);
        EXPECT_LT(run.instructions(), 4 * 1000 + 4 * 500) << "the loop's own values should stay in registers";
    }
}

/// Eight independent chains, written one after the other.
Timing time_polynomials(StreamOptions options) {
    Stream code(spu::target(), options);
    const Variable c(code, Type::f32, 0.5);
    for (const Variable& at : Loop(code, 0, 16384, 128)) {
        for (int n = 0; n < 8; ++n) {
            Variable x(code, Type::f32);
            load(code, x, at, 16 * n);
            store(code, fmadd(fmadd(fmadd(x, c, c), x, c), x, c), at, 16 * n);
            x.release();
        }
    }
    return Processor().time(code);
}

TEST(Passes, SchedulingRemovesStalls) {
    const Timing plain = time_polynomials({}), scheduled = time_polynomials({.allocate = true, .schedule = true});
    EXPECT_GT(plain.total.stalls[Timing::dependency], plain.cycles / 2);
    EXPECT_LT(scheduled.cycles, plain.cycles / 4) << scheduled.report();
    EXPECT_LE(scheduled.total.stalls[Timing::branch], 40) << "the loop should be hinted";
}

} // namespace
} // namespace cellar::synth
