// Random programs must leave the same state in compiled code as in the interpreter.
#include "isa/spu/disassemble.h"
#include "isa/spu/table.h"
#include "support/random.h"
#include "support/rig.h"

namespace cellar::test {
namespace {

using spu::Kind;
using spu::Op;
using u32 = std::uint32_t;

constexpr u32 data = 0x8000, data_size = 0x400;
/// Registers that random instructions leave alone.
constexpr u32 pointer = 100, scratch = 101, first_counter = 102, first_link = 110, patch = 120;

struct Style {
    bool extreme;
    bool reads_flags;
    bool rewrites_code;
    /// Out of eight.
    u32 float_share;
    u32 double_share;
    u32 registers;
};

class Writer {
public:
    explicit Writer(Random& random)
        : style{random.one_in(2),
                random.one_in(5),
                random.one_in(4),
                random.below(8),
                random.among({0U, 0U, 2U, 8U}),
                random.among({5U, 12U, 60U})},
          random_(random) {
        for (unsigned n = 0; n < spu::op_count; ++n) {
            const spu::Row& row = spu::rows[n];
            const bool single = row.unit == spu::Unit::single || row.name.starts_with("fc") || row.name == "fi" ||
                                row.name.ends_with("est") || row.format == spu::Format::to_float;
            if (row.kind == Kind::plain || row.kind == Kind::hint)
                (single ? singles_ : row.unit == spu::Unit::double_ ? doubles_ : others_).push_back(static_cast<Op>(n));
        }
        emit(Op::br, 0);
        for (u32 n = 0; n < 3; ++n) {
            functions_.push_back(here());
            body(0, 2);
            emit(Op::bi, (first_link + n) << 7);
        }
        land(0);
        loop(0, 40);
        if (style.reads_flags)
            emit(Op::fscrrd, scratch);
        emit(Op::stop, 0x2000);
    }

    Style style;
    std::vector<u32> code;

private:
    u32 here() const { return static_cast<u32>(code.size()); }
    u32 any_register() { return random_.below(style.registers); }
    u32 emit(Op op, u32 operands) {
        code.push_back(u32{spu::row(op).opcode} << spu::opcode_shift | operands);
        return here() - 1;
    }
    void land(u32 branch) { code[branch] |= (here() - branch) << 7; }
    u32 distance_to(u32 index) const { return ((index - here()) & 0xffff) << 7; }

    void computation() {
        const auto& ops = random_.below(8) >= style.float_share   ? others_
                          : random_.below(8) < style.double_share ? doubles_
                                                                  : singles_;
        const Op op = &ops == &others_ && random_.one_in(6)
                          ? random_.among({Op::shufb, Op::selb, Op::rotqby, Op::ai, Op::a})
                          : ops[random_.below(ops.size())];
        const spu::Row& row = spu::row(op);
        u32 bits = random_.word() >> row.opcode_bits();
        if (row.format == spu::Format::to_float && !style.extreme)
            bits = (155 - random_.below(32)) << 14;
        for (const char letter : {'t', 'a', 'b', 'c'}) {
            if (row.reads(letter) || (letter == 't' && row.writes())) {
                const unsigned shift = spu::register_shift(row.format, letter);
                bits = (bits & ~(127U << shift)) | any_register() << shift;
            }
        }
        emit(op, bits);
    }

    /// Whole quadwords, and the sequences by which compilers load and store scalars.
    void access() {
        const u32 value = any_register(), index = any_register(), other = any_register();
        const u32 displacement = random_.below(data_size / 16) << 14;
        emit(Op::andi, random_.among({0x1ffU, 0x1fcU}) << 14 | index << 7 | scratch);
        switch (random_.below(6)) {
        case 0:
            emit(random_.among({Op::lqd, Op::stqd}), displacement | pointer << 7 | value);
            break;
        case 1:
            emit(random_.among({Op::lqa, Op::stqa}), (data + random_.below(data_size)) / 4 << 7 | value);
            break;
        case 2:
            emit(random_.among({Op::lqx, Op::stqx}), scratch << 14 | pointer << 7 | value);
            break;
        case 3:
            emit(Op::lqx, scratch << 14 | pointer << 7 | value);
            emit(Op::ai, random_.among({0U, 0U, 13U, 14U}) << 14 | scratch << 7 | scratch);
            emit(Op::rotqby, scratch << 14 | value << 7 | value);
            break;
        case 4:
            emit(Op::lqx, scratch << 14 | pointer << 7 | other);
            emit(random_.among({Op::cbx, Op::chx, Op::cwx, Op::cdx}), scratch << 14 | pointer << 7 | index);
            emit(Op::shufb, other << 21 | other << 14 | value << 7 | index);
            emit(Op::stqx, scratch << 14 | pointer << 7 | other);
            break;
        default:
            for (u32 n = random_.below(4); n < 4; ++n) {
                const u32 operand = any_register();
                emit(value % 2 ? Op::frest : Op::frsqest, operand << 7 | other);
                emit(Op::fi, other << 14 | operand << 7 | any_register());
            }
        }
    }

    /// Changes the immediate of a later instruction from time to time, with or without a `sync`.
    void rewrite() {
        emit(Op::andi, random_.among({1U, 8U, 32U}) << 14 | first_counter << 7 | scratch);
        emit(Op::shli, 14 << 14 | scratch << 7 | scratch);
        const u32 load = emit(Op::lqr, patch);
        emit(Op::xor_, scratch << 14 | patch << 7 | patch);
        const u32 store = emit(Op::stqr, patch);
        if (random_.one_in(2))
            emit(Op::sync, 0);
        while (here() % 4)
            emit(Op::nop, 0);
        land(load);
        land(store);
        for (int n = 0; n < 4; ++n)
            emit(Op::ai, any_register() << 7 | any_register());
    }

    void jump_table(u32 depth) {
        emit(Op::andi, 12 << 14 | any_register() << 7 | scratch);
        emit(Op::ila, (here() + 3) * 4 << 7 | patch);
        emit(Op::a, patch << 14 | scratch << 7 | scratch);
        emit(Op::bi, scratch << 7);
        const std::array cases{emit(Op::br, 0), emit(Op::br, 0), emit(Op::br, 0), emit(Op::br, 0)};
        for (const u32 branch : cases) {
            land(branch);
            body(depth, 0);
        }
    }

    void loop(u32 depth, u32 trips) {
        const u32 counter = first_counter + depth;
        emit(Op::il, trips << 7 | counter);
        const u32 top = here();
        body(depth + 1, 3);
        emit(Op::ai, 0x3ff << 14 | counter << 7 | counter);
        emit(Op::brnz, distance_to(top) | counter);
    }

    /// Functions have depth 0, and neither loop nor call.
    void body(u32 depth, u32 structures) {
        for (u32 n = random_.below(structures ? 14 : 4) + 1; n > 0; --n)
            random_.one_in(4) ? access() : computation();
        for (u32 n = random_.below(structures + 1) + (depth == 1 && structures); n > 0; --n) {
            const u32 choice = random_.below(9);
            if (choice < 3 && depth > 0 && depth < 3) {
                loop(depth, random_.among({2U, 5U, 30U}));
            } else if (choice == 3 && depth > 0) {
                const u32 function = random_.below(3);
                emit(Op::brsl, distance_to(functions_[function]) | (first_link + function));
            } else if (choice == 4) {
                jump_table(depth);
            } else if (choice == 5 && style.rewrites_code) {
                rewrite();
            } else if (choice == 6 && random_.one_in(3)) {
                random_.one_in(2)   ? emit(Op::rchcnt, 21 << 7 | any_register())
                : random_.one_in(2) ? emit(Op::wrch, 22 << 7 | any_register())
                : style.extreme     ? emit(Op::fscrwr, any_register() << 7)
                                    : emit(Op::rdch, 12 << 7 | any_register());
            } else {
                const u32 skip = emit(random_.among({Op::brz, Op::brnz, Op::brhz, Op::brhnz}), any_register());
                body(depth, 0);
                land(skip);
            }
            body(depth, 0);
        }
    }

    Random& random_;
    std::vector<Op> singles_, doubles_, others_;
    std::vector<u32> functions_;
};

class RandomPrograms : public InModes {};

TEST_P(RandomPrograms, LeaveTheSameStateAsTheInterpreter) {
    std::uint64_t instructions = 0, compiled = 0;
    for (unsigned seed = 0; seed < cases(60); ++seed) {
        Random random(seed);
        const Writer program(random);
        Rig expected(interpreter.options), actual(options());
        for (Rig* rig : {&expected, &actual}) {
            Random values(seed);
            rig->put_words(0, program.code);
            for (u32 at = 0; at < data_size; at += 16)
                rig->put_words(data + at, values.quadword(program.style.extreme && values.one_in(4)));
            for (unsigned n = 0; n < pointer; ++n)
                rig->spe.set_register(n, values.quadword(program.style.extreme));
            rig->spe.set_register(pointer, {data});
        }
        std::string listing = "seed " + std::to_string(seed);
        for (u32 n = 0; n < program.code.size(); ++n)
            listing += "\n" + std::to_string(n * 4) + "\t" + spu::disassemble(program.code[n], n * 4);
        // Uneven budgets end transactions in many places, and the state must be right at each.
        do {
            const u32 budget = 4100 + random.below(40000);
            ASSERT_EQ(actual.spe.run(budget).reason, expected.spe.run(budget).reason) << listing;
            for (unsigned n = 0; n < spu::register_count; ++n)
                ASSERT_EQ(actual.spe.get_register(n), expected.spe.get_register(n)) << '$' << n << ' ' << listing;
        } while (expected.spe.last_stop().reason == Stop::Reason::paused);
        ASSERT_EQ(actual.spe.last_stop().reason, Stop::Reason::exited) << listing;
        ASSERT_TRUE(std::ranges::equal(actual.spe.local_store(), expected.spe.local_store())) << listing;
        ASSERT_EQ(actual.spe.instructions(), expected.spe.instructions()) << listing;
        instructions += actual.spe.instructions();
        compiled += actual.spe.compiled_instructions();
    }
    EXPECT_GT(compiled, instructions / 3);
}

IN_MODES(RandomPrograms, jit_avx2, jit_avx512);

} // namespace
} // namespace cellar::test
