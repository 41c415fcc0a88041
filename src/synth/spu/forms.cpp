// The SPU's instruction table as forms, and what assembly needs to know of the SPU.
#include "isa/spu/disassemble.h"
#include "isa/spu/table.h"
#include "synth/spu/backend.h"

#include <elf.h>

#include <algorithm>

namespace cellar::synth::spu {

const Bank r{.name = "SPU",
             .prefix = "r",
             .count = cellar::spu::register_count,
             .first_free = 12,
             .last_resort = 0x7f8,
             .result = 1,
             .first_parameter = 3,
             .mixes_signs = true};

namespace {

namespace isa = cellar::spu;
using isa::Format;
using Kind = Field::Kind;

Field register_field(const isa::Row& row, char letter) {
    Field field = probe_field(Kind::reg, [&](u32 word) { return isa::register_number(row.format, letter, word); });
    field.bank = &r;
    field.reads = row.reads(letter);
    field.writes = letter == 't' && row.writes();
    return field;
}

/// The decoder wraps a distance around local store.
i64 unwrapped(u32 distance) { return distance >= isa::store_size / 2 ? i64{distance} - isa::store_size : distance; }

Field immediate_field(Format format) {
    if (format == Format::relative16 || format == Format::hint_relative)
        return probe_field(Kind::distance, [&](u32 word) { return unwrapped(isa::immediate(format, word, 0)); });
    const bool is_address =
        format == Format::absolute16 || format == Format::hint_absolute || format == Format::unsigned18;
    Field field = probe_field(is_address ? Kind::address : Kind::number,
                              [&](u32 word) { return static_cast<i32>(isa::immediate(format, word, 0)); });
    if (format == Format::to_integer || format == Format::to_float)
        field.least = 0, field.most = 127;
    // These are patterns of bits, or counts that wrap, so either spelling means the same.
    if (format == Format::unsigned16)
        field.least = INT16_MIN;
    if (format == Format::signed7)
        field.most = 127;
    return field;
}

Effect effect_of(const isa::Row& row) {
    if (row.unit == isa::Unit::even_nop || row.unit == isa::Unit::odd_nop)
        return Effect::padding;
    switch (row.kind) {
    case isa::Kind::plain:
        return Effect::none;
    case isa::Kind::load:
        return Effect::load;
    case isa::Kind::store:
        return Effect::store;
    case isa::Kind::hint:
        return Effect::hint;
    case isa::Kind::halt:
        return Effect::outside;
    case isa::Kind::system:
        return row.unit == isa::Unit::channel ? Effect::outside : row.reads('w') ? Effect::branch : Effect::barrier;
    default:
        // A call comes back.
        return (row.kind == isa::Kind::jump || row.kind == isa::Kind::jump_indirect) && !row.writes() ? Effect::jump
                                                                                                      : Effect::branch;
    }
}

Form form_of(const isa::Row& row) {
    Form form{.name = std::string(row.name),
              .bits = u32{row.opcode} << isa::opcode_shift,
              .effect = effect_of(row),
              .pipe = row.odd_pipe(),
              .latency = static_cast<u8>(row.latency()),
              .occupancy = static_cast<u8>(row.unit == isa::Unit::double_ ? 7 : 1)};
    for (const char letter : row.format == Format::signal14 ? "i" : row.syntax) {
        if (letter == 'n')
            form.fields.push_back(probe_field(
                Kind::distance, [&](u32 word) { return unwrapped(isa::hinted_branch(row.format, word, 0)); }));
        else if (std::string_view("tabc").find(letter) != std::string_view::npos)
            form.fields.push_back(register_field(row, letter));
        else
            form.fields.push_back(immediate_field(row.format));
        if (letter == 'd')
            form.fields.push_back(register_field(row, 'a'));
    }
    if (row.unit == isa::Unit::branch && row.reads('w'))
        form.fields.insert(form.fields.end(),
                           {flag_field(D.name, isa::disable_bit), flag_field(E.name, isa::enable_bit)});
    if (row.format == Format::hint_register)
        form.fields.push_back(flag_field(P.name, isa::prefetch_bit));
    if (row.name == "sync")
        form.fields.push_back(flag_field(C.name, isa::channel_bit));
    return form;
}

} // namespace

SpuBackend::SpuBackend() {
    name = "SPU";
    banks = {&r};
    rank = r[2];
    others = r[11];
    local_size = isa::store_size;
    elf_machine = EM_SPU;
    for (const isa::Row& row : isa::rows)
        add_form(form_of(row));
    for (const Mnemonic& ignores_operand : {nop, iret, stop})
        forms[ignores_operand.id].required = 0;
    for (const Mnemonic& filler : {nop, lnop})
        fillers.push_back({.word = forms[filler.id].bits, .form = filler.id});
}

const Target& target() {
    static const SpuBackend backend;
    return backend;
}

std::string SpuBackend::disassemble(u32 word, u32 address) const {
    std::string text = isa::disassemble(word, address);
    text = text.substr(0, text.find("\t#"));
    std::ranges::replace(text, '\t', ' ');
    if (isa::decode(word) == isa::Op::stop)
        text += fmt::format(" {:#x}", isa::immediate(Format::signal14, word, address));
    return text;
}

u32 SpuBackend::padding(u32 address) const { return fillers[address / instruction_size % 2].word; }

void SpuBackend::add_exit(Stream& code) const { code.add(stop(exit_code)); }

void SpuBackend::add_spill(Stream& code, const Register& reg, u32 slot, bool storing) const {
    if (slot >= local_size / slot_size)
        refuse("more values are live at once than local store holds. Keep fewer");
    code.add((storing ? stqa : lqa)(reg, local_size - (slot + 1) * slot_size));
}

/// One hint holds until the next. So a short loop with no other inside it is hinted once, before it starts; any other
/// branch as early as it can be, if that is early enough to help.
void SpuBackend::place_hints(std::vector<Item>& items, const std::function<Label()>& new_label) const {
    constexpr unsigned reach = 120, lead = 8;
    std::vector<Item> out;
    for (Item item : items) {
        if (item.likely && is_branch(forms[item.form].effect) && item.labels) {
            const u32 destination = target_of(item);
            auto place = out.end();
            unsigned distance = 0;
            bool whole_loop = false;
            for (; place != out.begin() && distance < reach && !whole_loop; --place) {
                const Item& before = place[-1];
                if (before.likely || synth::effect_of(*this, before) == Effect::hint || before.form == Item::data)
                    break;
                whole_loop = before.form == Item::label && before.word == destination;
                distance += before.is_instruction();
            }
            if (whole_loop || distance >= lead) {
                const Label branch = new_label();
                out.insert(place, hbrr(branch, Label{destination, branch.scope}).item);
                out.push_back(label_item(branch.id));
            }
        }
        out.push_back(item);
    }
    items = std::move(out);
}

} // namespace cellar::synth::spu
