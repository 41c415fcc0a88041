// Turns expressions into instructions.
//
// An operation is rewritten, by its back end or by a general rule, into a tree of simpler ones and at last of recipes.
// Only the root of a tree writes the destination, so the destination may also be an operand.
#pragma once

#include "synth/stream.h"

namespace cellar::synth {

struct Value::Node {
    /// It is a literal if it has numbers, a recipe if it has one, a register if it has one, or else an operation.
    std::vector<Number> numbers;
    Recipe recipe;
    Register reg;
    Operator op{};
    std::vector<Value> operands;

    Type type = Type::bits;
    /// What an operation works on. A comparison's result is `bits`, and may be in another bank.
    Type operand_type = Type::bits;
    /// For a mask in a vector: the type that was compared, whose width its lanes have.
    Type compared = Type::bits;
    /// Whether its data are all numbers, as in `select(x > 2, 1, 0)`. Like them, it takes the type of what it meets.
    bool open = false;
    const Bank* bank = nullptr;
    const Bank* operand_bank = nullptr;
    /// Of the tree.
    u32 depth = 1;
    u32 size = 1;

    bool is_literal() const { return !numbers.empty(); }
    bool is_operation() const { return operand_bank != nullptr; }
};

constexpr bool is_float(Type type) { return type >= Type::f32; }
constexpr bool is_signed(Type type) { return type == Type::i8 || type == Type::i16 || type == Type::i32; }
constexpr bool is_comparison(Operator op) { return op >= Operator::equal && op <= Operator::greater_equal; }
std::string_view name_of(Type type);
std::string_view name_of(Operator op);

/// Whether the number fits in that many bits, with a sign.
constexpr bool fits_signed(i64 number, unsigned bits) {
    return number >= -(1 << (bits - 1)) && number < 1 << (bits - 1);
}

/// Of three alternatives for bytes, halfwords and words.
inline const Mnemonic& by_width(Type type, const Mnemonic& byte, const Mnemonic& half, const Mnemonic& word) {
    return size_of(type) == 1 ? byte : size_of(type) == 2 ? half : word;
}

/// Throws Error unless it is an integer of 32 bits.
Value require_word(const Value& value, const char* role);

/// An open value with that type, or any other as it is.
Value settled(const Value& value, Type type, const Bank& bank);

/// Holds temporary registers until it is destroyed.
class Evaluation {
public:
    explicit Evaluation(Stream& code) : code(code), backend_(code.body().scope->backend) {}
    Evaluation(const Evaluation&) = delete;
    Evaluation& operator=(const Evaluation&) = delete;
    ~Evaluation();

    Stream& code;

    Register temporary(const Bank& bank);
    /// The value in a register: its own, if it has one. The bank and type are for a literal.
    Register hold(const Value& value, const Bank& bank, Type type = Type::bits);
    /// Without a destination, acquires one for the caller to release.
    Register compute(const Value& value, const Bank& bank, Type type, std::optional<Register> destination);

private:
    Value lower(const Value::Node& node);

    const Backend& backend_;
    std::vector<Register> held_;
};

} // namespace cellar::synth
