// Instruction sets as data, their operands, and the encoder that all of them share.
#pragma once

#include <cellar/error.h>

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)
namespace cellar::synth {

struct Register;
struct Scope;
struct Target;

/// A file of registers.
struct Bank {
    std::string_view name;
    std::string_view prefix;
    unsigned count;
    /// Streams hand out the registers from this one up, and then those in the mask.
    unsigned first_free;
    std::uint64_t last_resort;
    unsigned result;
    unsigned first_parameter;
    /// Whether signed and unsigned values may meet in arithmetic that the sign makes no difference to.
    bool mixes_signs = false;
    /// Where the results of comparisons go, if not here.
    const Bank* masks = nullptr;

    /// That very register, whoever holds it. Throws Error if there is none.
    Register operator[](std::int64_t number) const;
};

struct Register {
    /// The number of a register that the allocator will choose.
    static constexpr std::uint32_t unassigned = UINT32_MAX;

    const Bank* bank = nullptr;
    std::uint32_t number = 0;
    /// Which acquisition this is, and whose. A register that was named outright has neither.
    std::uint32_t id = 0;
    const Scope* scope = nullptr;

    std::string name() const;
    bool operator==(const Register&) const = default;
};

/// A place in a stream.
struct Label {
    std::uint32_t id = 0;
    const Scope* scope = nullptr;
};

/// An optional bit of an instruction, such as ppu::Rc. Its case does not matter.
struct Flag {
    std::string_view name;
    std::int64_t value = 1;
};

struct Operand : std::variant<std::int64_t, Register, Label, Flag> {
    Operand() = default;
    Operand(std::integral auto number) : variant(static_cast<std::int64_t>(number)) {}
    Operand(const Register& reg) : variant(reg) {}
    Operand(const Label& label) : variant(label) {}
    Operand(const Flag& flag) : variant(flag) {}
};

/// What one operand may be, and where it goes.
struct Field {
    enum class Kind : std::uint8_t {
        reg,
        number,
        distance, ///< a label, or the bytes from this instruction
        address,  ///< a label, or a number
        flag,
    };
    /// Some bits of the value, and how far to rotate them left.
    struct Piece {
        std::uint32_t mask = 0;
        int rotation = 0;
    };

    Kind kind = Kind::number;
    /// For a register or label: its place in Item::ids.
    std::uint8_t slot = 0;
    bool reads = false;
    bool writes = false;
    /// Whether the number 0 may stand for no register, and whether any number may stand for the register that has it.
    bool may_be_zero = false;
    bool may_be_number = false;
    /// A number is stored as `bias + scale * number`.
    std::int32_t bias = 0;
    std::int32_t scale = 1;
    std::int64_t least = 0;
    std::int64_t most = 0;
    /// A power of two.
    std::int64_t multiple = 1;
    std::array<Piece, 2> pieces{};
    const Bank* bank = nullptr;
    /// For a flag.
    std::string_view name;

    bool takes_label() const { return kind == Kind::distance || kind == Kind::address; }
    bool fits(std::int64_t number) const { return number >= least && number <= most && !(number & (multiple - 1)); }
    /// The bits that a stored value sets in a word, and the inverse, without any sign.
    std::uint32_t deposit(std::uint32_t value) const {
        return std::rotl(value & pieces[0].mask, pieces[0].rotation) |
               std::rotl(value & pieces[1].mask, pieces[1].rotation);
    }
    std::uint32_t extract(std::uint32_t word) const {
        return (std::rotr(word, pieces[0].rotation) & pieces[0].mask) |
               (std::rotr(word, pieces[1].rotation) & pieces[1].mask);
    }
};

/// What an instruction does besides reading and writing its registers.
enum class Effect : std::uint8_t {
    none,
    padding,
    load,
    store,
    outside, ///< stays in order with loads, stores and its own kind
    barrier, ///< nothing moves past it
    hint,
    branch, ///< may go to its target, or on
    jump,
    hidden_registers, ///< uses more than it names
};

/// One mnemonic.
struct Form {
    std::string name;
    const Target* target = nullptr;
    /// Its place in Target::forms.
    std::uint16_t id = 0;
    std::uint32_t bits = 0;
    /// The first `required` must be given, and the first `positional` may be. Flags come last.
    std::vector<Field> fields;
    std::uint8_t required = 0;
    std::uint8_t positional = 0;
    /// The flags that make a distance an address, and a branch a call.
    std::uint32_t absolute_bit = 0;
    std::uint32_t link_bit = 0;

    Effect effect = Effect::none;
    std::uint8_t pipe = 0;
    /// Cycles until the result is ready, and until the next instruction may issue.
    std::uint8_t latency = 1;
    std::uint8_t occupancy = 1;

    /// Such as "ai(SPU register, SPU register, -512 to 511)".
    std::string usage() const;
};

/// An instruction set.
struct Target {
    std::string_view name;
    /// The first is for integers and addresses.
    std::vector<const Bank*> banks;
    std::vector<Form> forms;
};

/// An element of a stream: an instruction whose labels, and perhaps registers, are still to be filled in.
struct Item {
    /// Values of `form` for what is not an instruction. `word` holds the label's id, the alignment, or the data.
    static constexpr std::uint16_t label = 0xffff, alignment = 0xfffe, data = 0xfffd;

    std::uint32_t word = 0;
    std::uint16_t form = 0;
    /// A bit for each of `ids` that is an acquired register, or a label.
    std::uint8_t registers = 0;
    std::uint8_t labels = 0;
    bool likely = false;
    std::array<std::uint32_t, 4> ids{};

    bool is_instruction() const { return form < data; }
    bool is_word() const { return form <= data; }
};

struct Instruction {
    Item item;
    const Target* target = nullptr;
    /// Whose registers and labels it uses, if any.
    const Scope* scope = nullptr;

    /// Says that this branch to a label is usually taken. The stream places a hint, where the target has them.
    Instruction likely() const {
        Instruction copy = *this;
        copy.item.likely = true;
        return copy;
    }
    std::string text() const;
};

/// Takes an instruction's operands one by one, and throws Error for any that does not suit. It is inline so that a call
/// whose operands' types are known needs no loop.
class Encoder {
public:
    /// `count` leaves out the flags.
    Encoder(const Form& form, std::size_t count) : form_(form), field_(form.fields.data()), word_(form.bits) {
        if (count < form.required || count > form.positional) [[unlikely]]
            refuse_count(form, count);
    }

    [[gnu::always_inline]] void put(const Register& reg) {
        const Field& field = *field_++;
        if (!reg.bank || reg.bank != field.bank || reg.number < field.least) [[unlikely]]
            refuse_operand(form_, field, reg);
        if (reg.number != Register::unassigned)
            word_ |= field.deposit(reg.number);
        if (reg.scope)
            registers_ |= note(field, reg.id, reg.scope);
    }
    [[gnu::always_inline]] void put(std::int64_t number) {
        const Field& field = *field_++;
        if (!field.fits(number) || (field.bank && !field.may_be_number && (number || !field.may_be_zero))) [[unlikely]]
            refuse_operand(form_, field, number);
        word_ |= field.deposit(static_cast<std::uint32_t>(field.bias + field.scale * number));
    }
    void put(std::floating_point auto) = delete;
    [[gnu::always_inline]] void put(const Label& label) {
        const Field& field = *field_++;
        if (!field.takes_label() || !label.scope) [[unlikely]]
            refuse_operand(form_, field, label);
        labels_ |= note(field, label.id, label.scope);
    }
    [[gnu::always_inline]] void put(const Flag& flag) { word_ |= flag_bits(form_, flag); }

    [[gnu::always_inline]] Instruction finish() const {
        if (labels_ && (word_ & form_.absolute_bit)) [[unlikely]]
            refuse(form_, "cannot take a label as an address, for the code may run anywhere. Use the relative form");
        const auto ids = std::bit_cast<decltype(Item::ids)>(std::array{low_ids_, high_ids_});
        return {{word_, form_.id, registers_, labels_, false, ids}, form_.target, scope_};
    }

private:
    [[gnu::always_inline]] std::uint8_t note(const Field& field, std::uint32_t id, const Scope* scope) {
        if (scope_ && scope_ != scope) [[unlikely]]
            refuse(form_, "has operands that belong to different streams. Take them all from one");
        scope_ = scope;
        // An array would live in memory, and copying it just after these narrow writes would stall.
        const std::uint64_t placed = std::uint64_t{id} << field.slot % 2 * 32;
        low_ids_ |= field.slot < 2 ? placed : 0;
        high_ids_ |= field.slot < 2 ? 0 : placed;
        return 1 << field.slot;
    }
    static std::uint32_t flag_bits(const Form& form, const Flag& flag);
    [[noreturn]] static void refuse(const Form& form, const char* reason);
    [[noreturn]] static void refuse_count(const Form& form, std::size_t count);
    [[noreturn]] static void refuse_operand(const Form& form, const Field& field, const Operand& operand);

    const Form& form_;
    const Field* field_;
    std::uint32_t word_;
    std::uint8_t registers_ = 0, labels_ = 0;
    std::uint64_t low_ids_ = 0, high_ids_ = 0;
    const Scope* scope_ = nullptr;
};

/// The same for operands whose kinds are known only at run time.
Instruction encode(const Form& form, std::span<const Operand> operands);

} // namespace cellar::synth
#pragma GCC visibility pop
