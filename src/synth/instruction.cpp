#include "synth/backend.h"

#include <algorithm>

namespace cellar::synth {
namespace {

using Kind = Field::Kind;

bool same_letters(std::string_view a, std::string_view b) {
    constexpr char lower_case = 'a' - 'A';
    return std::ranges::equal(a, b, [](char x, char y) { return (x | lower_case) == (y | lower_case); });
}

std::string describe(const Field& field) {
    if (field.kind == Kind::flag)
        return fmt::format("{}=0", field.name);
    if (field.kind == Kind::reg)
        return fmt::format("{} register{}", field.bank->name,
                           field.least         ? " but r0"
                           : field.may_be_zero ? " or 0"
                                               : "");
    return fmt::format("{}{} to {}{}", field.takes_label() ? "label or " : "", field.least, field.most,
                       field.multiple > 1 ? fmt::format(" by {}", field.multiple) : "");
}

} // namespace

void Encoder::refuse_operand(const Form& form, const Field& field, const Operand& operand) {
    const auto* reg = std::get_if<Register>(&operand);
    const auto* number = std::get_if<i64>(&operand);
    const std::string given = number      ? fmt::format("{}", *number)
                              : !reg      ? "a label"
                              : reg->bank ? fmt::format("the {} register {}", reg->bank->name, reg->name())
                                          : "a register that was never acquired";
    const bool too_large = number && field.kind == Kind::number && (*number < field.least || *number > field.most);
    machine::refuse("operand {} of {} cannot be {}: it takes {}{}", &field - form.fields.data() + 1, form.name, given,
                    (field.kind == Kind::number ? "" : "any ") + describe(field),
                    too_large ? ". For another value, use a register or a variable" : "");
}

u32 Encoder::flag_bits(const Form& form, const Flag& flag) {
    for (const Field& field : std::span(form.fields).subspan(form.required)) {
        if (field.kind != Kind::flag || !same_letters(field.name, flag.name))
            continue;
        if (!field.fits(flag.value))
            machine::refuse("the flag {} of {} must be 0 or 1, not {}", flag.name, form.name, flag.value);
        return field.deposit(flag.value);
    }
    machine::refuse("{} has no flag '{}': it takes {}", form.name, flag.name, form.usage());
}

void Encoder::refuse(const Form& form, const char* reason) { machine::refuse("{} {}", form.name, reason); }

void Encoder::refuse_count(const Form& form, std::size_t count) {
    machine::refuse("{} takes {} operands, not {}: {}", form.name, form.required, count, form.usage());
}

Instruction encode(const Form& form, std::span<const Operand> operands) {
    Encoder encoder(
        form, std::ranges::count_if(operands, [](const Operand& each) { return !std::holds_alternative<Flag>(each); }));
    for (const Operand& operand : operands)
        std::visit([&](const auto& known) { encoder.put(known); }, static_cast<const Operand::variant&>(operand));
    return encoder.finish();
}

std::string Form::usage() const {
    std::string operands;
    for (const Field& field : fields)
        operands += (operands.empty() ? "" : ", ") + describe(field);
    return fmt::format("{}({})", name, operands);
}

std::string Instruction::text() const { return backend_of(*target).disassemble(item.word, 0); }

Register Bank::operator[](i64 number) const {
    if (number < 0 || number >= count)
        refuse("there is no register {}{}: they are numbered 0 to {}", prefix, number, count - 1);
    return {this, static_cast<u32>(number)};
}

std::string Register::name() const {
    return number == unassigned ? fmt::format("%{}{}", bank->prefix, id) : fmt::format("{}{}", bank->prefix, number);
}

Field probe_field(Kind kind, const std::function<i64(u32)>& decode) {
    const i64 zero = decode(0);
    Field field{.kind = kind, .least = zero, .most = zero};
    for (int bit = 0; bit < 32; ++bit) {
        const i64 weight = decode(1U << bit) - zero;
        if (weight == 0)
            continue;
        (weight < 0 ? field.least : field.most) += weight;
        const auto size = static_cast<u32>(std::abs(weight));
        const int rotation = bit - std::countr_zero(size);
        Field::Piece& piece = field.pieces[field.pieces[0].mask && field.pieces[0].rotation != rotation];
        piece = {piece.mask | size, rotation};
    }
    field.multiple = i64{1} << std::countr_zero(field.pieces[0].mask | field.pieces[1].mask);
    if (zero) { // It is stored as a difference from that.
        field.bias = static_cast<i32>(zero);
        field.scale = -1;
    }
    return field;
}

Field flag_field(std::string_view name, u32 bit) {
    return {.kind = Kind::flag, .most = 1, .pieces = {{{1, std::countr_zero(bit)}}}, .name = name};
}

void Backend::add_form(Form form) {
    form.target = this;
    form.id = forms.size();
    u8 slot = 0;
    for (Field& field : form.fields)
        if (field.kind == Kind::reg || field.takes_label())
            field.slot = slot++;
    form.required = form.positional =
        std::ranges::count_if(form.fields, [](const Field& field) { return field.kind != Kind::flag; });
    forms.push_back(std::move(form));
}

} // namespace cellar::synth
