// Building expressions: their types, and what can be worked out at once.
#include "synth/evaluation.h"

#include <algorithm>

namespace cellar::synth {
namespace {

constexpr u32 deepest = 400, largest = 1 << 16;

void measure(Value::Node& node) {
    for (const Value& operand : node.operands) {
        node.depth = std::max(node.depth, operand.node().depth + 1);
        node.size += operand.node().size;
    }
    if (node.depth > deepest || node.size > largest)
        refuse("this expression is too large. Assign parts of it to variables");
}

std::optional<i64> fold(Operator op, std::span<const Value> operands) {
    if (!std::ranges::all_of(operands, [](const Value& operand) { return operand.integer().has_value(); }))
        return std::nullopt;
    const i64 a = *operands.front().integer(), b = *operands[operands.size() > 1].integer();
    const u64 x = a, y = b, z = *operands.back().integer();
    // clang-format off
    switch (op) {
    case Operator::add: return x + y;
    case Operator::subtract: return x - y;
    case Operator::multiply: return x * y;
    case Operator::divide: return b == -1 ? -x : a / b;
    case Operator::and_: return a & b;
    case Operator::or_: return a | b;
    case Operator::xor_: return a ^ b;
    case Operator::shift_left: return x << (b & 63);
    case Operator::shift_right: return a >> (b & 63);
    case Operator::equal: return -i64{a == b};
    case Operator::unequal: return -i64{a != b};
    case Operator::less: return -i64{a < b};
    case Operator::less_equal: return -i64{a <= b};
    case Operator::greater: return -i64{a > b};
    case Operator::greater_equal: return -i64{a >= b};
    case Operator::negate: return -x;
    case Operator::invert: return ~a;
    case Operator::absolute: return a < 0 ? -x : x;
    case Operator::select: return (x & y) | (~x & z);
    default: return std::nullopt;
    }
    // clang-format on
}

Type join(Operator op, const Bank& bank, Type a, Type b) {
    if (a == b || a == Type::bits || b == Type::bits)
        return std::max(a, b);
    const bool bitwise = (op >= Operator::and_ && op <= Operator::xor_) || op == Operator::select;
    const bool signless = op <= Operator::multiply || op == Operator::equal || op == Operator::unequal;
    if (!is_float(a) && !is_float(b) && size_of(a) == size_of(b) && (bitwise || (signless && bank.mixes_signs)))
        return std::max(a, b);
    refuse("cannot apply {} to {} and {}. Cast one to the other's type", name_of(op), name_of(a), name_of(b));
}

bool is_real(const Number& number) { return std::holds_alternative<double>(number); }
bool is_shift(Operator op) { return op == Operator::shift_left || op == Operator::shift_right; }

Type integer_type(unsigned bytes, bool with_sign) {
    return static_cast<Type>(static_cast<u8>(bytes == 1 ? Type::u8 : bytes == 2 ? Type::u16 : Type::u32) + with_sign);
}

/// The type whose width a value's lanes have, which for a mask is not its own.
Type lanes_of(const Value& value) { return value.type() == Type::bits ? value.node().compared : value.type(); }

bool holds_float(const Value& value) {
    return is_float(value.type()) || std::ranges::any_of(value.node().numbers, is_real);
}

/// For data that has no type of its own, under a shift's count or a selection's mask with those lanes.
Type natural_type(Operator op, std::span<const Value> data, Type lanes) {
    if (std::ranges::any_of(data, holds_float))
        return lanes == Type::f64 ? lanes : Type::f32;
    if (is_shift(op) && data[0].integer())
        return integer_type(size_of(lanes), *data[0].integer() < 0 || is_signed(lanes));
    const i64 most = (i64{1} << (8 * std::min(size_of(lanes), 4U) - 1)) - 1;
    return integer_type(size_of(lanes), std::ranges::none_of(data, [most](const Value& value) {
                            return value.integer() > most || (value.node().open && !is_signed(value.type()));
                        }));
}

void check_shift(const Value::Node& node, const Value& count) {
    const unsigned width = 8 * size_of(node.operand_type);
    if (is_float(node.type) || is_float(count.type()))
        refuse("cannot apply {} to a float. Cast it to an integer type", name_of(node.op));
    if (count.integer() && (count.integer() < 0 || count.integer() >= width))
        refuse("cannot shift {} by {}: give 0 to {}", name_of(node.operand_type), *count.integer(), width - 1);
    if (count.type() != Type::bits && 8 * size_of(count.type()) != width)
        refuse("cannot shift {} by {}. Give a count of the same width", name_of(node.operand_type),
               name_of(count.type()));
}

/// Other operations take a number as a pattern of bits, with either sign.
void check_ordered(Type type, const Value& number) {
    if (!number.integer() || type == Type::bits || is_float(type))
        return;
    const i64 span = i64{1} << 8 * size_of(type), least = is_signed(type) ? -span / 2 : 0;
    if (number.integer() < least || number.integer() >= least + span)
        refuse("{} is not a value of type {}. Give {} to {}, or cast the variable", *number.integer(), name_of(type),
               least, least + span - 1);
}

/// `wanted` and its bank are for an operation that turns out to be open.
Value::Node operation(Operator op, std::vector<Value> operands, Type wanted = Type::bits, const Bank* in = nullptr) {
    const std::size_t arity = op >= Operator::multiply_add ? 3 : op >= Operator::negate ? 1 : 2;
    if (operands.size() != arity)
        refuse("{} takes {} operands, not {}", name_of(op), arity, operands.size());
    if (op == Operator::divide && operands[1].integer() == 0)
        refuse("this divides by zero");
    if (const std::optional<i64> number = fold(op, operands))
        return {.numbers = {*number}};

    // A shift's count and a selection's mask have types of their own.
    const auto data = std::span(operands).subspan(op == Operator::select, is_shift(op) ? 1 : std::dynamic_extent);
    Value::Node node{.op = op};
    for (const Value& operand : data) {
        const Bank* bank = operand.node().bank;
        if (!bank || operand.node().open)
            continue;
        if (node.bank && bank != node.bank)
            refuse("cannot apply {} to a {} and a {} register. Move one through memory", name_of(op), node.bank->name,
                   bank->name);
        node.bank = bank;
        node.type = join(op, *bank, node.type, operand.type());
        node.compared = std::max(node.compared, operand.node().compared);
    }
    if (!node.bank) {
        const auto guide = std::ranges::find_if(operands, [](const Value& value) { return value.node().bank; });
        if (guide == operands.end())
            refuse("{} has only numbers to work on. Put one of them in a variable", name_of(op));
        node.bank = in ?: guide->node().bank;
        node.type = wanted != Type::bits ? wanted : natural_type(op, data, lanes_of(*guide));
        node.open = !is_shift(op) && !is_comparison(op);
    }
    node.operand_type = node.type;
    if (node.type == Type::bits && size_of(node.compared) < 4)
        node.operand_type = integer_type(size_of(node.compared), false);
    else if (node.type == Type::bits && node.compared == Type::f64 && std::ranges::any_of(data, holds_float))
        node.operand_type = Type::f64;

    for (Value& operand : data) {
        operand = settled(operand, node.operand_type, *node.bank);
        if (operand.node().is_literal())
            pack(node.operand_type, operand.node().numbers);
        if (op == Operator::divide || (op >= Operator::less && op <= Operator::greater_equal))
            check_ordered(node.type, operand);
    }
    if (is_shift(op))
        check_shift(node, operands[1]);
    if (op <= Operator::subtract && !is_float(node.type) && operands[1].integer() == 0)
        return operands[0].node();

    node.operand_bank = node.bank;
    if (is_comparison(op)) {
        node.type = Type::bits;
        node.compared = node.bank->masks ? Type::bits : node.operand_type;
        node.bank = node.bank->masks ?: node.bank;
    }
    node.operands = std::move(operands);
    return node;
}

const Bank& result_bank(const Form& form) {
    if (form.fields.empty() || !form.fields[0].writes)
        refuse("{} has no result, so it cannot be part of an expression. Add it to the stream", form.name);
    return *form.fields[0].bank;
}

u64 lane_bits(Type type, unsigned bytes, const Number& number) {
    const double* real = std::get_if<double>(&number);
    if (is_float(type)) {
        const double value = real ? *real : static_cast<double>(std::get<i64>(number));
        return bytes == 8 ? std::bit_cast<u64>(value) : std::bit_cast<u32>(static_cast<float>(value));
    }
    if (real)
        refuse("{} is not a value of type {}. Give an integer, or use a float type", *real, name_of(type));
    const i64 value = std::get<i64>(number);
    if (bytes < 8 && (value < -(i64{1} << (8 * bytes - 1)) || value >= i64{1} << 8 * bytes))
        refuse("{} does not fit in {} bits. Give a smaller number, or use a wider type", value, 8 * bytes);
    return value;
}

} // namespace

unsigned size_of(Type type) { return std::array{4, 1, 1, 2, 2, 4, 4, 4, 8}.at(static_cast<u8>(type)); }

std::string_view name_of(Type type) {
    return std::array{"bits", "u8", "i8", "u16", "i16", "u32", "i32", "f32", "f64"}.at(static_cast<u8>(type));
}

std::string_view name_of(Operator op) {
    return std::array{"+", "-",  "*", "/",  "&", "|", "^",   "<<",   ">>",    "==",    "!=",
                      "<", "<=", ">", ">=", "-", "~", "abs", "sqrt", "fmadd", "fmsub", "select"}
        .at(static_cast<u8>(op));
}

Quadword pack(Type type, std::span<const Number> numbers) {
    const std::size_t count = numbers.size();
    const bool free = type == Type::bits && count > 1 && count <= 16 && std::has_single_bit(count);
    const unsigned bytes = free ? 16 / count : size_of(type);
    if (count != 1 && count != 16 / bytes)
        refuse("a vector of {} has {} lanes, not {}. Give a number for each, or one for all", name_of(type), 16 / bytes,
               count);
    if (type == Type::bits && bytes >= 4 && std::ranges::any_of(numbers, is_real))
        type = Type::f32;
    Quadword words{};
    for (unsigned lane = 0; lane < 16 / bytes; ++lane) {
        const u64 bits = lane_bits(type, bytes, numbers[lane % count]);
        for (unsigned byte = 0; byte < bytes; ++byte) {
            u32& word = words[(lane * bytes + byte) / 4];
            word = word << 8 | static_cast<u8>(bits >> 8 * (bytes - 1 - byte));
        }
    }
    return words;
}

Value require_word(const Value& value, const char* role) {
    if (value.node().is_literal() ? !value.integer() : is_float(value.type()) || size_of(value.type()) != 4)
        refuse("{} must be an integer of 32 bits", role);
    if (value.node().is_literal())
        pack(Type::u32, value.node().numbers);
    return value;
}

Value settled(const Value& value, Type type, const Bank& bank) {
    const Value::Node& node = value.node();
    if (!node.open || type == Type::bits || (type == node.type && &bank == node.bank))
        return value;
    return Value(operation(node.op, node.operands, type, &bank));
}

Value::Value(Node node) {
    if (node.depth == 1)
        measure(node);
    node_ = std::make_shared<const Node>(std::move(node));
}

Value::Value(std::vector<Number> lanes) : Value(Node{.numbers = std::move(lanes)}) {
    if (!node_->is_literal())
        refuse("a vector needs at least one number");
}

Value::Value(const Register& reg, Type type) : Value(Node{.reg = reg, .type = type, .bank = reg.bank}) {
    if (!reg.bank)
        refuse("that register was never acquired");
}

Value::Value(Operator op, std::vector<Value> operands) : Value(operation(op, std::move(operands))) {}

Value::Value(const Bank& bank, Recipe recipe, std::vector<Value> operands)
    : Value(Node{.recipe = std::move(recipe), .operands = std::move(operands), .bank = &bank}) {}

Value::Value(const Form& form, std::vector<Value> operands)
    : Value(
          result_bank(form),
          [&form](Stream& code, const Register& result, std::span<const Operand> sources) {
              std::vector<Operand> all{result};
              all.insert(all.end(), sources.begin(), sources.end());
              code.add(encode(form, all));
          },
          std::move(operands)) {}

Type Value::type() const { return node_->type; }

Value Value::as(Type type) const {
    if (node_->is_literal())
        return is_float(type) && integer() ? Value(static_cast<double>(*integer())) : *this;
    if (type == node_->type && !node_->open)
        return *this;
    Node node = settled(*this, type, *node_->bank).node();
    node.type = type;
    node.compared = Type::bits;
    node.open = false;
    return Value(std::move(node));
}

std::optional<i64> Value::integer() const {
    const i64* number = node_->numbers.size() == 1 ? std::get_if<i64>(node_->numbers.data()) : nullptr;
    return number ? std::optional(*number) : std::nullopt;
}

std::optional<Register> Value::held_in() const { return node_->reg.bank ? std::optional(node_->reg) : std::nullopt; }

} // namespace cellar::synth
