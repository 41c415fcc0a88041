#pragma once

#include "synth/evaluation.h"

#include <cellar/synth/ppu.h>

namespace cellar::synth::ppu {

class PpuBackend final : public Backend {
public:
    // forms.cpp
    PpuBackend();
    std::string disassemble(u32 word, u32 address) const override;
    u32 padding(u32 /*address*/) const override { return nop().item.word; }
    void add_exit(Stream& code) const override;
    void add_start(Stream& code, u32 exit) const override;
    void add_spill(Stream& code, const Register& reg, u32 slot, bool storing) const override;

    // core.cpp
    std::unique_ptr<Core> make_core(machine::Chip& chip, Memory& memory, unsigned number) const override;

    // lowering.cpp
    const Bank& bank_for(Type type, bool vector) const override;
    Value constant(const Bank& bank, Type type, const Quadword& bits) const override;
    Value copy(const Register& from) const override;
    std::optional<Value> lower(Evaluation& evaluation, Operator op, Type type,
                               std::span<const Value> operands) const override;
    std::optional<Value> lower_immediate(Operator op, Type type, const Value& x, i64 y) const override;
    Instruction branch_if(Evaluation& evaluation, const Value& condition, Label target) const override;
    Instruction jump(Label target) const override { return b(target); }
    Instruction access(Evaluation& evaluation, bool storing, Type type, const Register& data, const Register& base,
                       const Value& offset) const override;
    std::optional<Instruction> set_count(const Register& count) const override { return mtctr(count); }
    Instruction count_down(Label target) const override { return bdnz(target); }
};

/// A stream starts with this much above its stack pointer, for spills.
inline constexpr i32 frame_size = 0x8000;
/// Linux's number for the call that ends a stream.
inline constexpr u32 exit_call = 1;

} // namespace cellar::synth::ppu
