// The PPU's instruction table as forms, and what assembly needs to know of the PPU.
#include "isa/ppu/disassemble.h"
#include "isa/ppu/table.h"
#include "synth/ppu/backend.h"

#include <elf.h>

#include <sstream>

namespace cellar::synth::ppu {

// clang-format off
const Bank r{.name = "general", .prefix = "r", .count = 32, .first_free = 12, .last_resort = 0x7f0, .result = 3,
             .first_parameter = 3};
const Bank f{.name = "float", .prefix = "f", .count = 32, .first_free = 9, .last_resort = 0x1fd, .result = 1,
             .first_parameter = 1, .masks = &r};
const Bank v{.name = "vector", .prefix = "v", .count = 32, .first_free = 10, .last_resort = 0x3fb, .result = 2,
             .first_parameter = 2};
// clang-format on

namespace {

namespace isa = cellar::ppu;
using isa::absolute_bit;
using isa::link_bit;
using Kind = Field::Kind;

constexpr u32 tenth_bit = 1 << 10;

bool among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

Field field_of(const isa::Row& row, char letter, bool is_result) {
    const Bank* bank = among(letter, "DABZR") ? &r : among(letter, "dabc") ? &f : among(letter, "vxyz") ? &v : nullptr;
    Field field = probe_field(bank                  ? Kind::reg
                              : among(letter, "LT") ? Kind::distance
                                                    : Kind::number,
                              [letter](u32 word) { return isa::field(letter, word); });
    if (bank) {
        const bool updated = letter == 'Z' && (row.traits & isa::updates);
        field.bank = bank;
        field.reads = !is_result || among('O', row.arguments());
        field.writes = is_result || updated;
        field.may_be_zero = letter == 'Z' && !updated;
        field.least = updated;
    }
    return field;
}

Form form_of(const isa::Row& row) {
    Form form{.name = std::string(row.name), .bits = row.encoding.primary << 26 | row.encoding.value};
    if (row.result())
        form.fields.push_back(field_of(row, row.result(), true));
    for (const char letter : row.arguments()) {
        if (among(letter, "$wO"))
            continue;
        form.fields.push_back(field_of(row, letter == 'X' ? 'Z' : letter, false));
        if (among(letter, "ekX"))
            form.fields.push_back(field_of(row, letter == 'X' ? 'B' : 'Z', false));
    }
    if (row.traits & isa::dotted)
        form.bits |= 1;
    if (row.encoding.spare_bit && row.result() == 'D')
        form.fields.push_back(flag_field(OE.name, tenth_bit));
    if (row.traits & isa::records)
        form.fields.push_back(flag_field(Rc.name, row.result() == 'v' ? tenth_bit : 1));
    if (row.traits & isa::branches) {
        form.effect = Effect::branch;
        form.link_bit = link_bit;
        form.absolute_bit = row.encoding.mask ? 0 : absolute_bit;
        if (form.absolute_bit)
            form.fields.push_back(flag_field(AA.name, absolute_bit));
        form.fields.push_back(flag_field(LK.name, link_bit));
    }
    if (among('R', row.arguments()))
        form.effect = Effect::hidden_registers;
    return form;
}

Form alias_of(const Form& base, std::string name, const char* operands, u32 flags) {
    Form form = base;
    form.name = std::move(name);
    form.bits |= flags;
    form.fields.clear();
    std::istringstream words(operands);
    std::string word;
    for (const Field& field : base.fields) {
        if (!(words >> word)) {
            form.fields.push_back(field);
        } else if (word[0] < 'a') {
            form.bits |= field.deposit(std::stoi(word));
        } else {
            const std::size_t place = word[0] - 'a';
            form.fields.resize(std::max(form.fields.size(), place + 1));
            if (Field& own = form.fields[place]; own.pieces[0].mask)
                own.pieces[1] = field.pieces[0];
            else
                own = field;
        }
    }
    return form;
}

} // namespace

PpuBackend::PpuBackend() {
    name = "PPU";
    banks = {&r, &f, &v};
    rank = r[2];
    others = r[11];
    spill_base = r[1];
    elf_machine = EM_PPC;
    for (const isa::Row& row : isa::rows)
        add_form(form_of(row));

    // The decoder ignores bits that an encoder must get right.
    forms[sc.id].bits |= 2;
    forms[sync.id].required = 0;
    forms[addis.id].fields[2].most = UINT16_MAX;
    for (const auto& [mnemonic, most] :
         {std::pair(vsldoi, 15), {vspltb, 15}, {vsplth, 7}, {vspltw, 3}, {sync, 2}, {dst, 3}, {dstst, 3}, {dss, 3}})
        forms[mnemonic.id].fields.back().most = most;

#define ALIAS(name, instruction, operands, flags) add_form(alias_of(forms[instruction.id], #name, operands, flags));
#include "synth/ppu/aliases.def"
#undef ALIAS
}

const Target& target() {
    static const PpuBackend backend;
    return backend;
}

std::string PpuBackend::disassemble(u32 word, u32 address) const { return isa::disassemble(word, address); }

void PpuBackend::add_exit(Stream& code) const { code << li(r[0], exit_call) << sc(); }

void PpuBackend::add_start(Stream& code, u32 exit) const {
    code << stwu(r[1], -frame_size, r[1]) << lis(r[0], exit >> 16) << ori(r[0], r[0], exit & 0xffff) << mtlr(r[0]);
    for (const Register& reg : {rank, others, r[r.result]})
        code << li(reg, 0);
}

void PpuBackend::add_spill(Stream& code, const Register& reg, u32 slot, bool storing) const {
    const u32 offset = (slot + 1) * slot_size;
    if (offset >= frame_size)
        refuse("more than {} values are live at once. Keep some in an array", frame_size / slot_size - 1);
    if (reg.bank == &v)
        code << li(r[0], offset) << (storing ? stvx : lvx)(reg, r[1], r[0]);
    else
        code << (reg.bank == &f ? (storing ? stfd : lfd) : (storing ? ppu::std : ld))(reg, offset, r[1]);
}

} // namespace cellar::synth::ppu
