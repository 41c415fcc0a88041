// All that the rest of the folder knows of an instruction set. A new one derives from Backend, and supplies a Core.
#pragma once

#include "isa/vector.h"
#include "machine/fault.h"

#include <cellar/synth/values.h>

namespace cellar::machine {
struct Chip;
}

namespace cellar::synth {

using machine::refuse;

class Core;
class Evaluation;
class Memory;

inline constexpr u32 instruction_size = 4;

struct Backend : Target {
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// A run's rank, and one less than the number of runs, so that a core that starts with zeroes is alone.
    Register rank, others;
    /// The size of local store, at whose top the code lies. Without one the code must run at any address.
    u32 local_size = 0;
    u16 elf_machine = 0;
    /// The register that spills are addressed from, if any.
    Register spill_base;
    /// For a target that has a pipeline model: an instruction that does nothing in each pipe, in the order they pair.
    std::vector<Item> fillers;

    virtual std::string disassemble(u32 word, u32 address) const = 0;
    virtual std::unique_ptr<Core> make_core(machine::Chip& chip, Memory& memory, unsigned number) const = 0;

    // Assembly.

    virtual u32 padding(u32 address) const = 0;
    /// What follows the last instruction, and ends the run.
    virtual void add_exit(Stream& code) const = 0;
    /// What an executable file needs before the first, to start as a Core does.
    virtual void add_start(Stream& /*code*/, u32 /*exit*/) const {}
    virtual void place_hints(std::vector<Item>& /*items*/, const std::function<Label()>& /*new_label*/) const {}
    /// Moves a register to or from a slot of 16 bytes.
    virtual void add_spill(Stream& code, const Register& reg, u32 slot, bool storing) const = 0;

    // Values. Operands are in registers, unless they are numbers.

    virtual const Bank& bank_for(Type type, bool vector) const = 0;
    virtual Value constant(const Bank& bank, Type type, const Quadword& bits) const = 0;
    virtual Value copy(const Register& from) const = 0;
    /// An operation in terms of instructions or simpler operations. Gives nothing to leave it to the general rules.
    virtual std::optional<Value> lower(Evaluation& evaluation, Operator op, Type type,
                                       std::span<const Value> operands) const = 0;
    /// The same with a small number as the second operand. Gives nothing to have it put in a register.
    virtual std::optional<Value> lower_immediate(Operator op, Type type, const Value& a, i64 b) const = 0;
    /// Adds all but the last instruction, and returns that.
    virtual Instruction branch_if(Evaluation& evaluation, const Value& condition, Label target) const = 0;
    virtual Instruction jump(Label target) const = 0;
    virtual Instruction access(Evaluation& evaluation, bool storing, Type type, const Register& data,
                               const Register& base, const Value& offset) const = 0;
    /// For a target with a loop register: sets it, and counts it down.
    virtual std::optional<Instruction> set_count(const Register& /*count*/) const { return std::nullopt; }
    virtual Instruction count_down(Label target) const { return jump(target); }

protected:
    /// Numbers the form and its slots, and counts its operands.
    void add_form(Form form);
};

inline const Backend& backend_of(const Target& target) { return static_cast<const Backend&>(target); }

/// Finds where a field lies, and its range, by trying each bit on the function that decodes it.
Field probe_field(Field::Kind kind, const std::function<i64(u32 word)>& decode);
Field flag_field(std::string_view name, u32 bit);

/// The label's id, or 0 if the field holds none.
inline u32 label_in(const Item& item, const Field& field) {
    return field.takes_label() && (item.labels >> field.slot & 1) ? item.ids[field.slot] : 0;
}

/// Where a branch goes, or 0 if it is not to a label.
inline u32 target_of(const Item& item) { return item.labels ? item.ids[std::countr_zero<u8>(item.labels)] : 0; }

inline Item label_item(u32 id) { return {.word = id, .form = Item::label}; }

inline Effect effect_of(const Target& target, const Item& item) {
    return item.is_instruction() ? target.forms[item.form].effect : Effect::barrier;
}

inline bool is_branch(Effect effect) { return effect == Effect::branch || effect == Effect::jump; }

} // namespace cellar::synth
