#include "synth/evaluation.h"

namespace cellar::synth {
namespace {

bool commutes(Operator op) {
    return op == Operator::add || op == Operator::multiply || (op >= Operator::and_ && op <= Operator::xor_) ||
           op == Operator::equal || op == Operator::unequal;
}

/// What every target can do in terms of other operations.
std::optional<Value> general_rule(Evaluation& evaluation, Operator op, Type type, std::span<const Value> operands) {
    const Value &a = operands.front(), &b = operands[operands.size() > 1], &c = operands.back();
    switch (op) {
    case Operator::unequal:
        return ~(a == b);
    case Operator::less:
        return b > a;
    case Operator::less_equal:
        return is_float(type) ? (b > a) | (a == b) : ~(a > b);
    case Operator::greater_equal:
        return b <= a;
    case Operator::negate:
        return is_float(type) ? a ^ -0.0 : 0 - a;
    case Operator::absolute:
        return is_float(type) ? (a | -0.0) ^ -0.0 : is_signed(type) ? select(a < 0, -a, a) : a;
    case Operator::multiply_add:
        return a * b + c;
    case Operator::multiply_subtract:
        return is_float(type) ? fmadd(a, b, -c) : a * b - c;
    case Operator::select:
        return b ^ ((b ^ c) & ~a.as(Type::bits));
    case Operator::divide:
        if (type == Type::i32) {
            const Value negative = evaluation.hold((a ^ b) >> 31, *a.node().bank);
            return ((abs(a).as(Type::u32) / abs(b).as(Type::u32)) ^ negative) - negative;
        }
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

Register register_of(const Stream& code, const Value& value) {
    const std::optional<Register> reg = value.held_in();
    if (!reg)
        refuse("only a variable or a register can take a value");
    code.body().scope->check(*reg);
    return *reg;
}

void access(Stream& code, bool storing, const Value& data, const Value& address, const Value& offset) {
    const Undo undo(code);
    const Backend& backend = backend_of(code.target());
    Evaluation evaluation(code);
    const Register reg = storing ? evaluation.hold(data, *backend.banks[0]) : register_of(code, data);
    const Register base = evaluation.hold(require_word(address, "an address"), *backend.banks[0]);
    code.add(backend.access(evaluation, storing, data.type(), reg, base, require_word(offset, "an offset")));
    code.body().scope->registers[reg.id].assignments += !storing;
}

Variable acquire_variable(Stream code, Type type, bool vector, const std::optional<Value>& first) {
    Variable variable(code, code.acquire(&bank_for(code.target(), type, vector)), type);
    try {
        if (first)
            variable = *first;
    } catch (...) {
        variable.release();
        throw;
    }
    return variable;
}

} // namespace

Evaluation::~Evaluation() {
    Scope& scope = *code.body().scope;
    for (const Register& reg : held_)
        scope.give_back(reg);
}

Register Evaluation::temporary(const Bank& bank) { return held_.emplace_back(code.acquire(&bank)); }

Register Evaluation::hold(const Value& value, const Bank& bank, Type type) {
    if (const std::optional<Register> reg = value.held_in())
        return *reg;
    return held_.emplace_back(compute(value, value.node().bank ? *value.node().bank : bank, type, std::nullopt));
}

Register Evaluation::compute(const Value& value, const Bank& bank, Type type, std::optional<Register> destination) {
    const Value::Node& node = value.node();
    Evaluation inner(code);
    if (node.is_literal()) {
        if (node.numbers.size() > 1 && &bank != &backend_.bank_for(Type::bits, true))
            refuse("a {} register holds one number. Use a vector for several", bank.name);
        return compute(backend_.constant(bank, type, pack(type, node.numbers)), bank, type, destination);
    }
    if (node.is_operation())
        return compute(inner.lower(node), bank, type, destination);
    if (!node.recipe)
        return destination == node.reg ? node.reg : compute(backend_.copy(node.reg), bank, type, destination);

    std::vector<Operand> operands;
    operands.reserve(node.operands.size());
    for (const Value& operand : node.operands)
        operands.push_back(operand.integer() ? Operand(*operand.integer()) : Operand(inner.hold(operand, bank)));
    const Register result = destination ? *destination : inner.temporary(bank);
    node.recipe(code, result, operands);
    if (!destination)
        inner.held_.pop_back();
    return result;
}

Value Evaluation::lower(const Value::Node& node) {
    const Type type = node.operand_type == Type::bits ? Type::u32 : node.operand_type;
    const Bank& bank = *node.operand_bank;
    const auto in_register = [&](const Value& value) { return Value(hold(value, bank, node.operand_type), type); };
    const bool swapped = commutes(node.op) && node.operands[0].node().is_literal();
    std::vector<Value> operands{in_register(node.operands[swapped])};

    if (const auto number =
            node.operands.size() == 2 && !is_float(type) ? node.operands[!swapped].integer() : std::nullopt) {
        if (*number > 0 && std::has_single_bit<u64>(*number) && size_of(type) > 1) {
            if (node.op == Operator::multiply)
                return operands[0] << std::countr_zero<u64>(*number);
            if (node.op == Operator::divide && !is_signed(type))
                return operands[0] >> std::countr_zero<u64>(*number);
        }
        const unsigned spare = 64 - 8 * size_of(type);
        const i64 extended = static_cast<i64>(static_cast<u64>(*number) << spare) >> spare;
        const bool subtracts = node.op == Operator::subtract;
        if (std::optional<Value> value = backend_.lower_immediate(subtracts ? Operator::add : node.op, type,
                                                                  operands[0], subtracts ? -extended : extended))
            return *value;
    }
    for (std::size_t n = 1; n < node.operands.size(); ++n)
        operands.push_back(in_register(node.operands[swapped ? 0 : n]));

    std::optional<Value> value = backend_.lower(*this, node.op, type, operands);
    if (!value)
        value = general_rule(*this, node.op, type, operands);
    if (!value)
        refuse("the {} has no {} for {} in {} registers. Cast to a type that has it, or use instructions",
               backend_.name, name_of(node.op), name_of(type), bank.name);
    return *value;
}

const Bank& bank_for(const Target& target, Type type, bool vector) { return backend_of(target).bank_for(type, vector); }

Variable::Variable(Stream code, Type type, const std::optional<Value>& first)
    : Variable(acquire_variable(std::move(code), type, false, first)) {}

Variable Variable::vector(Stream code, Type type, const std::optional<Value>& first) {
    return acquire_variable(std::move(code), type, true, first);
}

Variable::Variable(Stream code, const Register& reg, Type type) : Value(reg, type), code_(std::move(code)) {
    code_.body().scope->check(reg);
}

Variable& Variable::operator=(const Value& value) {
    assign(code_, *this, value);
    return *this;
}

void assign(Stream& code, const Value& to, const Value& from) {
    const Register reg = register_of(code, to);
    const Value value = settled(from, to.type(), *reg.bank);
    const Type a = to.type(), b = value.type();
    if (const Bank* bank = value.node().bank; bank && bank != reg.bank)
        refuse("cannot assign a {} value to a {} register. Move it through memory", bank->name, reg.bank->name);
    if (a != b && a != Type::bits && b != Type::bits && (is_float(a) || is_float(b) || size_of(a) != size_of(b)))
        refuse("cannot assign {} to {}. Convert it with an instruction, or cast it to keep its bits", name_of(b),
               name_of(a));
    const Undo undo(code);
    Evaluation(code).compute(value, *reg.bank, a, reg);
    ++code.body().scope->registers[reg.id].assignments;
}

void branch_if(Stream& code, const Value& condition, Label target, bool likely) {
    if (condition.integer() == 0)
        return;
    const Undo undo(code);
    const Backend& backend = backend_of(code.target());
    Evaluation evaluation(code);
    const Instruction branch =
        condition.integer() ? backend.jump(target) : backend.branch_if(evaluation, condition, target);
    code.add(likely ? branch.likely() : branch);
}

void load(Stream& code, const Value& to, const Value& address, const Value& offset) {
    access(code, false, to, address, offset);
}

void store(Stream& code, const Value& from, const Value& address, const Value& offset) {
    access(code, true, from, address, offset);
}

Value rank(const Stream& code) { return backend_of(code.target()).rank; }
Value ranks(const Stream& code) { return Value(backend_of(code.target()).others) + 1; }

} // namespace cellar::synth
