// Nodes that only move bytes about. Each is described by where its bytes come from, and a tree of them becomes one.
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/selection.h"

namespace cellar::compiler::spu {
namespace {

/// Byte `index` of a node; without a node, the constant `index` or `any_byte`.
struct Byte {
    SDValue from;
    int index = any_byte;
};
using Bytes = std::array<Byte, 16>;

int size_of(SDValue value) { return static_cast<int>(value.getValueSizeInBits() / 8); }

std::optional<APInt> number_in(SDValue value) {
    if (const auto* integer = dyn_cast<ConstantSDNode>(value))
        return integer->getAPIntValue();
    if (const auto* real = dyn_cast<ConstantFPSDNode>(value))
        return real->getValueAPF().bitcastToAPInt();
    return {};
}

Byte byte_in(SDValue value, int index) {
    value = peekThroughBitcasts(value);
    if (const std::optional<APInt> number = number_in(value))
        return {{}, static_cast<int>(number->extractBitsAsZExtValue(8, number->getBitWidth() - 8 * (index + 1)))};
    return value.isUndef() ? Byte() : Byte{value, index};
}

Byte byte_in(const Term& term, int index) {
    return term.is_constant() ? Byte{{}, byte_of(term.value, index)} : Byte{term.node, index};
}

/// Where byte `n` of a node comes from, or nothing if the node does more than move bytes.
std::optional<Byte> origin(SDValue value, int n) {
    const auto operand = [&](unsigned which) { return value.getOperand(which); };
    const auto count_in = [&](unsigned which) { return dyn_cast<ConstantSDNode>(operand(which)); };
    const int lane = static_cast<int>(value.getScalarValueSizeInBits() / 8);
    // A scalar operand may be wider than the lane that takes it.
    const auto from_scalar = [&](SDValue scalar) { return byte_in(scalar, size_of(scalar) - lane + n % lane); };
    const Byte zero{{}, 0};
    switch (value.getOpcode()) {
    case ISD::BUILD_VECTOR:
        return from_scalar(operand(n / lane));
    case ISD::SCALAR_TO_VECTOR:
        return n < lane ? from_scalar(operand(0)) : Byte();
    case ISD::INSERT_VECTOR_ELT:
        if (const ConstantSDNode* index = count_in(2))
            return index->getSExtValue() == n / lane ? from_scalar(operand(1)) : byte_in(operand(0), n);
        return {};
    case ISD::EXTRACT_VECTOR_ELT:
        if (const ConstantSDNode* index = count_in(1)) {
            const int size = static_cast<int>(operand(0).getScalarValueSizeInBits() / 8), within = n - (lane - size);
            return within < 0 ? Byte()
                              : byte_in(operand(0), static_cast<int>(index->getZExtValue() * size + within) & 15);
        }
        return {};
    case ISD::VECTOR_SHUFFLE: {
        const int from = cast<ShuffleVectorSDNode>(value)->getMaskElt(n / lane) * lane;
        return from < 0 ? Byte() : byte_in(operand(from / 16), from % 16 + n % lane);
    }
    case ISD::BSWAP:
        return byte_in(operand(0), n ^ (lane - 1));
    case ISD::TRUNCATE:
        return from_scalar(operand(0));
    case ISD::ZERO_EXTEND:
    case ISD::ANY_EXTEND:
        return n >= 4 ? byte_in(operand(0), n - 4) : value.getOpcode() == ISD::ZERO_EXTEND ? zero : Byte();
    case ISD::BUILD_PAIR:
        return byte_in(operand(n < 4), n % 4);
    case ISD::SHL:
    case ISD::SRL:
    case ISD::ROTL: {
        if (value.getValueType() != MVT::i64 || !count_in(1) || count_in(1)->getZExtValue() % 8)
            return {};
        const int count = static_cast<int>(count_in(1)->getZExtValue() / 8 % 8);
        const int from = value.getOpcode() == ISD::SRL ? n - count : n + count;
        return value.getOpcode() == ISD::ROTL || (from >= 0 && from < 8) ? byte_in(operand(0), from % 8) : zero;
    }
    default:
        return {};
    }
}

std::optional<Bytes> describe(SDValue value) {
    if (value.isMachineOpcode() || !(value.getValueType().isInteger() || value.getValueType().isFloatingPoint()))
        return {};
    Bytes bytes;
    for (int n = 0; n < size_of(value); ++n) {
        const std::optional<Byte> byte = origin(value, n);
        if (!byte)
            return {};
        bytes[n] = *byte;
    }
    return bytes;
}

SmallSetVector<SDValue, 4> sources_of(const Bytes& bytes) {
    SmallSetVector<SDValue, 4> sources;
    for (const Byte& byte : bytes)
        if (byte.from)
            sources.insert(byte.from);
    return sources;
}

/// Reaches through operands that are permutations themselves, where that leaves less to do.
void flatten(Bytes& bytes) {
    for (int rounds = 0, changed = 1; std::exchange(changed, 0) && rounds < 20; ++rounds)
        for (const SDValue source : sources_of(bytes)) {
            const std::optional<Bytes> inner = describe(source);
            if (!inner)
                continue;
            Bytes merged = bytes;
            for (Byte& byte : merged)
                if (byte.from == source)
                    byte = (*inner)[byte.index];
            const std::size_t before = sources_of(bytes).size(), after = sources_of(merged).size();
            const bool free = !source.getValueType().isVector() || sources_of(*inner).empty() ||
                              source.getOpcode() == ISD::SCALAR_TO_VECTOR;
            if (source.hasOneUse() || (free && after <= std::max<std::size_t>(before, 2))) {
                bytes = merged;
                changed = 1;
            }
        }
}

template <class F>
Quad constant_from(const Bytes& bytes, F byte_at) {
    Pattern pattern;
    for (int n = 0; n < 16; ++n)
        pattern[n] = bytes[n].index == any_byte ? any_byte : byte_at(bytes[n], n);
    return cheapest(pattern);
}

/// One source, with all its bytes moved equally far and perhaps some cleared.
std::optional<Term> slide(const Builder& build, const Bytes& bytes, SDValue source) {
    const auto first = static_cast<int>(find_if(bytes, [](const Byte& byte) { return byte.from; }) - bytes.begin());
    const int distance = bytes[first].index - first;
    bool rotates = true, shifts = true;
    for (int n = 0; n < 16; ++n) {
        if (bytes[n].index == any_byte)
            continue;
        if (bytes[n].from ? bytes[n].index != ((n + distance) & 15) : bytes[n].index != 0)
            return {};
        rotates &= !!bytes[n].from;
        shifts &= !!bytes[n].from == (n + distance >= 0 && n + distance < 16);
    }
    if (rotates || shifts)
        return build(rotates ? Op::rotqby : distance > 0 ? Op::shlqby : Op::rotqmby, source, distance);
    if (distance != 0)
        return {};
    return build(Op::and_, source, constant_from(bytes, [](const Byte& byte, int) { return byte.from ? 0xff : 0; }));
}

/// The controls with which `shufb` makes a constant byte.
int special_control(int byte) { return byte == 0 ? 0x80 : byte == 0xff ? 0xc0 : byte == 0x80 ? 0xe0 : 0; }

Term assemble(const Builder& build, Bytes bytes) {
    SmallSetVector<SDValue, 4> sources = sources_of(bytes);
    const auto is_plain_constant = [](const Byte& byte) { return !byte.from && byte.index != any_byte; };
    const auto constants = [&] {
        return constant_from(bytes, [](const Byte& byte, int) { return byte.from ? any_byte : byte.index; });
    };
    if (sources.empty())
        return constants();
    if (sources.size() == 1)
        if (const std::optional<Term> slid = slide(build, bytes, sources[0]))
            return *slid;
    if (any_of(bytes, [&](const Byte& byte) { return is_plain_constant(byte) && !special_control(byte.index); })) {
        const SDValue held = build.in_register(constants());
        for (int n = 0; n < 16; ++n)
            if (is_plain_constant(bytes[n]))
                bytes[n] = {held, n};
        sources.insert(held);
    }
    if (sources.size() > 2) {
        const ArrayRef<SDValue> first = sources.getArrayRef().take_front((sources.size() + 1) / 2);
        std::array<Bytes, 2> halves;
        for (int n = 0; n < 16; ++n)
            halves[!is_contained(first, bytes[n].from)][n] = bytes[n];
        const std::array<Term, 2> parts{assemble(build, halves[0]), assemble(build, halves[1])};
        for (int n = 0; n < 16; ++n)
            if (bytes[n].index != any_byte)
                bytes[n] = byte_in(parts[!is_contained(first, bytes[n].from)], n);
        return assemble(build, bytes);
    }
    const SDValue a = sources.front(), b = sources.back();
    if (all_of(seq(16), [&](int n) { return bytes[n].index == any_byte || (bytes[n].from && bytes[n].index == n); }))
        return build(Op::selb, a, b,
                     constant_from(bytes, [&](const Byte& byte, int) { return byte.from == a ? 0 : 0xff; }));
    // The controls for insertion take the scalar first.
    const bool swap = count_if(bytes, [&](const Byte& byte) { return byte.from == a; }) > 8 && a != b;
    const SDValue left = swap ? b : a, right = swap ? a : b;
    return build(Op::shufb, left, right, constant_from(bytes, [&](const Byte& byte, int) {
                     return !byte.from ? special_control(byte.index) : byte.index + (byte.from == left ? 0 : 16);
                 }));
}

} // namespace

Term term(SDValue value) {
    value = peekThroughBitcasts(value);
    Pattern pattern;
    pattern.fill(any_byte);
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): it takes the union in std::optional for a second object
    if (number_in(value)) {
        for (int n = 0; n < size_of(value); ++n)
            pattern[n] = byte_in(value, n).index;
        return size_of(value) == 4 ? words(number_in(value)->getZExtValue()) : cheapest(pattern);
    }
    if (value.getOpcode() != ISD::BUILD_VECTOR)
        return value;
    for (int n = 0; n < 16; ++n) {
        const Byte byte = origin(value, n).value_or(Byte());
        if (byte.from)
            return value;
        pattern[n] = byte.index;
    }
    return cheapest(pattern);
}

std::optional<Term> select_permutation(const Builder& build, SDValue value) {
    std::optional<Bytes> bytes = describe(value);
    if (!bytes)
        return {};
    flatten(*bytes);
    return assemble(build, *bytes);
}

Term permute(const Builder& build, const Term& a, const Term& b, const Pattern& pattern) {
    Bytes bytes;
    for (int n = 0; n < 16; ++n)
        if (pattern[n] != any_byte)
            bytes[n] = pattern[n] >= zero_byte ? Byte{{}, 0} : byte_in(pattern[n] < 16 ? a : b, pattern[n] % 16);
    return assemble(build, bytes);
}

Term permute_words(const Builder& build, const Term& a, const Term& b, std::array<int, 4> pattern) {
    Pattern bytes;
    for (int n = 0; n < 16; ++n)
        bytes[n] = pattern[n / 4] < 0 ? any_byte : 4 * pattern[n / 4] + n % 4;
    return permute(build, a, b, bytes);
}

Op insertion_op(unsigned size) { return size == 1 ? Op::cbx : size == 2 ? Op::chx : size == 4 ? Op::cwx : Op::cdx; }

Term select_indexed(const Builder& build, SDValue value) {
    const Term vector = term(value.getOperand(0));
    const int size = static_cast<int>(value.getOperand(0).getScalarValueSizeInBits() / 8);
    const Term offset = build(Op::shl, term(value->ops().back()), Log2_32(size));
    if (value.getOpcode() == ISD::EXTRACT_VECTOR_ELT)
        return build(Op::rotqby, vector, build(Op::a, offset, std::min(size - 4, 0)));
    return build(Op::shufb, term(value.getOperand(1)), vector, build(insertion_op(size), offset, 0));
}

} // namespace cellar::compiler::spu
