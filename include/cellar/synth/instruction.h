// Instruction sets as data, their operands, and the encoder that all of them share.
#pragma once

#include <cellar/error.h>

#include <array>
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
    /// A flag that makes a distance an address.
    std::uint32_t absolute_bit = 0;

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
    std::uint8_t labels : 4 = 0;
    bool likely : 1 = false;
    std::array<std::uint32_t, 4> ids{};

    bool is_instruction() const { return form < data; }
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

/// Throws Error unless the operands suit the form.
Instruction encode(const Form& form, std::span<const Operand> operands);

} // namespace cellar::synth
#pragma GCC visibility pop
