#pragma once

#include "synth/evaluation.h"

#include <cellar/synth/spu.h>

namespace cellar::synth::spu {

class SpuBackend final : public Backend {
public:
    // forms.cpp
    SpuBackend();
    std::string disassemble(u32 word, u32 address) const override;
    u32 padding(u32 address) const override;
    void add_exit(Stream& code) const override;
    void add_spill(Stream& code, const Register& reg, u32 slot, bool storing) const override;
    void place_hints(std::vector<Item>& items, const std::function<Label()>& new_label) const override;

    // core.cpp
    std::unique_ptr<Core> make_core(machine::Chip& chip, Memory& memory, unsigned number) const override;

    // lowering.cpp
    const Bank& bank_for(Type /*type*/, bool /*vector*/) const override { return r; }
    Value constant(const Bank& bank, Type type, const Quadword& bits) const override;
    Value copy(const Register& from) const override { return ori.ex(from, 0); }
    std::optional<Value> lower(Evaluation& evaluation, Operator op, Type type,
                               std::span<const Value> operands) const override;
    std::optional<Value> lower_immediate(Operator op, Type type, const Value& x, i64 y) const override;
    Instruction branch_if(Evaluation& evaluation, const Value& condition, Label target) const override;
    Instruction jump(Label target) const override { return br(target); }
    Instruction access(Evaluation& evaluation, bool storing, Type type, const Register& data, const Register& base,
                       const Value& offset) const override;
};

/// The code of the `stop` that follows a stream.
inline constexpr u32 exit_code = 0x2000;

} // namespace cellar::synth::spu
