// Typed variables, and expressions that become instructions when they are assigned.
#pragma once

#include <cellar/spe.h>
#include <cellar/synth/stream.h>

#include <functional>

#pragma GCC visibility push(default)
namespace cellar::synth {

/// The type of a scalar, or of each lane of a vector. `bits` goes with any other, and by itself acts as `u32`.
enum class Type : std::uint8_t { bits, u8, i8, u16, i16, u32, i32, f32, f64 };

/// In bytes.
unsigned size_of(Type type);

using Number = std::variant<std::int64_t, double>;

/// One number in every lane, or one for each. For `bits`, their count and kind choose the lanes. Throws Error.
Quadword pack(Type type, std::span<const Number> numbers);

/// A comparison gives all ones where it holds, and zero elsewhere.
enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    and_,
    or_,
    xor_,
    shift_left,
    shift_right,
    equal,
    unequal,
    less,
    less_equal,
    greater,
    greater_equal,
    negate,
    invert,
    absolute,
    root,
    multiply_add,
    multiply_subtract,
    select, ///< of a mask, the value where it is set, and the value where it is not
};

/// A number, the lanes of a vector, a register, or an expression of those.
class Value {
public:
    /// Adds instructions that put a result in a register, given the operands as numbers or in registers.
    using Recipe = std::function<void(Stream&, const Register& result, std::span<const Operand>)>;

    Value(std::integral auto number) : Value(std::vector{Number(static_cast<std::int64_t>(number))}) {}
    Value(double number) : Value(std::vector{Number(number)}) {}
    Value(std::vector<Number> lanes);
    Value(const Register& reg, Type type = Type::bits);
    /// Throws Error unless the operands' types go together.
    Value(Operator op, std::vector<Value> operands);
    Value(const Bank& bank, Recipe recipe, std::vector<Value> operands);
    /// What an instruction would put in its first operand, given the rest.
    Value(const Form& form, std::vector<Value> operands);

    Type type() const;
    /// The same bits as another type.
    Value as(Type type) const;
    /// If it is just that.
    std::optional<std::int64_t> integer() const;
    std::optional<Register> held_in() const;

    struct Node;
    /// For the rest of the library.
    const Node& node() const { return *node_; }

private:
    friend Value settled(const Value& value, Type type, const Bank& bank);
    explicit Value(Node node);
    std::shared_ptr<const Node> node_;
};

// clang-format off
inline Value operator+(const Value& a, const Value& b) { return {Operator::add, {a, b}}; }
inline Value operator-(const Value& a, const Value& b) { return {Operator::subtract, {a, b}}; }
inline Value operator*(const Value& a, const Value& b) { return {Operator::multiply, {a, b}}; }
inline Value operator/(const Value& a, const Value& b) { return {Operator::divide, {a, b}}; }
inline Value operator&(const Value& a, const Value& b) { return {Operator::and_, {a, b}}; }
inline Value operator|(const Value& a, const Value& b) { return {Operator::or_, {a, b}}; }
inline Value operator^(const Value& a, const Value& b) { return {Operator::xor_, {a, b}}; }
inline Value operator<<(const Value& a, const Value& b) { return {Operator::shift_left, {a, b}}; }
inline Value operator>>(const Value& a, const Value& b) { return {Operator::shift_right, {a, b}}; }
inline Value operator==(const Value& a, const Value& b) { return {Operator::equal, {a, b}}; }
inline Value operator!=(const Value& a, const Value& b) { return {Operator::unequal, {a, b}}; }
inline Value operator<(const Value& a, const Value& b) { return {Operator::less, {a, b}}; }
inline Value operator<=(const Value& a, const Value& b) { return {Operator::less_equal, {a, b}}; }
inline Value operator>(const Value& a, const Value& b) { return {Operator::greater, {a, b}}; }
inline Value operator>=(const Value& a, const Value& b) { return {Operator::greater_equal, {a, b}}; }
inline Value operator-(const Value& a) { return {Operator::negate, {a}}; }
inline Value operator~(const Value& a) { return {Operator::invert, {a}}; }
inline Value abs(const Value& a) { return {Operator::absolute, {a}}; }
inline Value sqrt(const Value& a) { return {Operator::root, {a}}; }
/// These round once.
inline Value fmadd(const Value& a, const Value& b, const Value& c) { return {Operator::multiply_add, {a, b, c}}; }
inline Value fmsub(const Value& a, const Value& b, const Value& c) { return {Operator::multiply_subtract, {a, b, c}}; }
inline Value select(const Value& mask, const Value& yes, const Value& no) { return {Operator::select, {mask, yes, no}}; }
// clang-format on

/// The registers that hold scalars or vectors of a type. On the SPU everything is a vector.
const Bank& bank_for(const Target& target, Type type, bool vector = false);

/// A register with a type. A copy names the same register, but assignment adds instructions to the stream.
class Variable : public Value {
public:
    /// Acquires a register, which is held until `release`.
    Variable(Stream code, Type type, const std::optional<Value>& first = {});
    static Variable vector(Stream code, Type type, const std::optional<Value>& first = {});
    /// Uses the caller's.
    Variable(Stream code, const Register& reg, Type type);
    Variable(const Variable&) = default;
    ~Variable() = default;

    Variable& operator=(const Value& value);
    Variable& operator=(const Variable& other) { return *this = static_cast<const Value&>(other); }
    Variable& operator+=(const Value& value) { return *this = *this + value; }
    Variable& operator-=(const Value& value) { return *this = *this - value; }
    Variable& operator*=(const Value& value) { return *this = *this * value; }

    Register reg() const { return *held_in(); }
    operator Register() const { return reg(); }
    Stream& code() { return code_; }
    void release() { code_.release(reg()); }

private:
    Stream code_;
};

/// `to` is a variable or a register.
void assign(Stream& code, const Value& to, const Value& from);
/// Branches if the value, or on the SPU its first word, is not zero.
void branch_if(Stream& code, const Value& condition, Label target, bool likely = false);
/// These reach the memory that the core addresses itself. Vectors ignore the low four bits of the sum.
void load(Stream& code, const Value& to, const Value& address, const Value& offset = 0);
void store(Stream& code, const Value& from, const Value& address, const Value& offset = 0);

/// Which of the runs that Processor::start_many began this is, from 0, and how many there are.
Value rank(const Stream& code);
Value ranks(const Stream& code);

/// An instruction by name.
struct Mnemonic {
    const Target& (*target)();
    std::uint16_t id;

    const Form& form() const { return target().forms[id]; }
    template <class... Operands>
    Instruction operator()(const Operands&... operands) const {
        Encoder encoder(form(), (0 + ... + !std::is_same_v<Operands, Flag>));
        (encoder.put(operands), ...);
        return encoder.finish();
    }
    /// As an expression: all operands but the first.
    Value ex(const auto&... operands) const { return {form(), {Value(operands)...}}; }
};

} // namespace cellar::synth
#pragma GCC visibility pop
