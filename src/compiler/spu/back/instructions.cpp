#include "compiler/spu/back/instructions.h"

#include "isa/spu/execute.h"

#include <algorithm>
#include <unordered_map>

namespace cellar::compiler::spu {
namespace {

/// A core with the default rounding mode, for meanings to run on.
struct FoldingCore {
    static void use(host::FloatMode mode) { host::set_mode(mode); }
    static bool tracks_flags() { return false; }
    cellar::spu::State& state() { return all; }

    cellar::spu::State all{};
};

constexpr bool computes(const cellar::spu::Row& info) {
    return info.kind == Kind::plain && info.writes() && !info.arguments().empty();
}

template <Op op>
Quad run(std::span<const Quad> operands) {
    if constexpr (computes(row(op))) {
        static constexpr std::string_view letters = row(op).arguments();
        FoldingCore core;
        const auto argument = [&]<std::size_t n>() -> decltype(auto) {
            constexpr std::size_t index = n - letters.starts_with('$');
            if constexpr (letters[n] == '$')
                return (core);
            else if constexpr (letters[n] == 'i')
                return u32{operands[index][0]};
            else
                return Quad(operands[index]);
        };
        return [&]<std::size_t... n>(std::index_sequence<n...>) {
            return Quad(cellar::spu::Meaning<op>::call(argument.template operator()<n>()...));
        }(std::make_index_sequence<letters.size()>());
    }
    return {};
}

// clang-format off
constexpr ImmediateForm forms[] = {
    {Op::a, Op::ai, 32},            {Op::ah, Op::ahi, 16},
    {Op::sf, Op::sfi, 32},          {Op::sfh, Op::sfhi, 16},
    {Op::mpy, Op::mpyi, 32},        {Op::mpyu, Op::mpyui, 32},
    {Op::and_, Op::andi, 32},       {Op::and_, Op::andhi, 16},        {Op::and_, Op::andbi, 8},
    {Op::or_, Op::ori, 32},         {Op::or_, Op::orhi, 16},          {Op::or_, Op::orbi, 8},
    {Op::xor_, Op::xori, 32},       {Op::xor_, Op::xorhi, 16},        {Op::xor_, Op::xorbi, 8},
    {Op::ceq, Op::ceqi, 32},        {Op::ceqh, Op::ceqhi, 16},        {Op::ceqb, Op::ceqbi, 8},
    {Op::cgt, Op::cgti, 32},        {Op::cgth, Op::cgthi, 16},        {Op::cgtb, Op::cgtbi, 8},
    {Op::clgt, Op::clgti, 32},      {Op::clgth, Op::clgthi, 16},      {Op::clgtb, Op::clgtbi, 8},
    {Op::heq, Op::heqi, 0},         {Op::hgt, Op::hgti, 0},           {Op::hlgt, Op::hlgti, 0},
    {Op::shl, Op::shli, 32, 63},    {Op::shlh, Op::shlhi, 16, 31},
    {Op::rot, Op::roti, 32, 31},    {Op::roth, Op::rothi, 16, 15},
    {Op::rotm, Op::rotmi, 32, -63}, {Op::rothm, Op::rothmi, 16, -31},
    {Op::rotma, Op::rotmai, 32, -63}, {Op::rotmah, Op::rotmahi, 16, -31},
    {Op::shlqbi, Op::shlqbii, 0, 7},  {Op::rotqbi, Op::rotqbii, 0, 7},  {Op::rotqmbi, Op::rotqmbii, 0, -7},
    {Op::shlqby, Op::shlqbyi, 0, 31}, {Op::rotqby, Op::rotqbyi, 0, 15}, {Op::rotqmby, Op::rotqmbyi, 0, -31},
    {Op::cbx, Op::cbd, 0, 15},      {Op::chx, Op::chd, 0, 15},
    {Op::cwx, Op::cwd, 0, 15},      {Op::cdx, Op::cdd, 0, 15},
};
// clang-format on

} // namespace

Quad splat(u64 value, unsigned bits) {
    for (; bits < 64; bits *= 2) {
        value &= (u64{1} << bits) - 1;
        value |= value << bits;
    }
    return U64{value, value};
}

std::optional<i64> splat_value(Quad value, unsigned bits) {
    const u64 lane = U64(value)[0];
    if (!same(value, splat(lane, bits)))
        return {};
    return static_cast<i64>(lane << (64 - bits)) >> (64 - bits);
}

std::string operand_letters(Op op) {
    std::string letters(row(op).arguments());
    std::erase_if(letters, [](char letter) { return letter == '$' || letter == 'w'; });
    return letters;
}

bool is_pure(Op op) { return computes(row(op)); }

Quad evaluate(Op op, std::span<const Quad> operands) {
    static constexpr std::array runners{
#define ROW(name, ...) &run<Op::name>,
#include "isa/spu/instructions.def"
#undef ROW
    };
    const host::FloatScope scope(host::FloatMode::nearest);
    return runners[static_cast<unsigned>(op)](operands);
}

std::optional<int> ImmediateForm::immediate_for(Quad value) const {
    const std::optional<i64> lane = lane_bits ? splat_value(value, lane_bits) : i64{I32(value)[3]};
    if (!lane)
        return {};
    if (count_mask)
        return count_mask > 0 ? *lane & count_mask : -(-*lane & -count_mask);
    return *lane >= -512 && *lane < 512 ? std::optional<int>(*lane) : std::nullopt;
}

std::span<const ImmediateForm> immediate_forms() { return forms; }

std::optional<Op> op_named(std::string_view name) {
    static const auto all = [] {
        std::unordered_map<std::string_view, Op> by_name;
        for (unsigned n = 0; n < cellar::spu::op_count; ++n)
            by_name[cellar::spu::rows[n].mnemonic()] = static_cast<Op>(n);
        return by_name;
    }();
    const auto found = all.find(name);
    return found == all.end() ? std::nullopt : std::optional(found->second);
}

bool commutes(Op op) {
    constexpr std::array all{Op::a,   Op::ah,   Op::mpy,  Op::mpyu, Op::and_, Op::or_, Op::xor_, Op::ceq,
                             Op::heq, Op::ceqh, Op::ceqb, Op::cbx,  Op::chx,  Op::cwx, Op::cdx};
    return std::ranges::find(all, op) != all.end();
}

} // namespace cellar::compiler::spu
