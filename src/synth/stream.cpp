#include "synth/stream.h"

#include <cellar/synth/processor.h>

#include <algorithm>
#include <map>

namespace cellar::synth {
namespace {

constexpr unsigned parameter_count = 8, widest_alignment = 128;

bool is_spare(const Bank& bank, u32 number) { return number < 64 && (bank.last_resort >> number & 1); }

[[noreturn, gnu::cold]] void refuse_foreign(const char* what) {
    refuse("{} belongs to another stream. Take it from this one, or make the other with `sibling`", what);
}

void check_operands(const Scope& scope, const Instruction& instruction) {
    if (instruction.target != &scope.backend)
        refuse("this stream is for the {}, and that instruction is not", scope.backend.name);
    if (instruction.scope && instruction.scope != &scope)
        refuse_foreign("a register or label of that instruction");
    for (unsigned slots = instruction.item.registers; slots; slots &= slots - 1)
        if (const u32 id = instruction.item.ids[std::countr_zero(slots)]; id >= scope.held_below)
            scope.check({.id = id, .scope = &scope});
    for (unsigned slots = instruction.item.labels; slots; slots &= slots - 1)
        if (instruction.item.ids[std::countr_zero(slots)] >= scope.labels.size())
            refuse_foreign("that label");
}

Register note_acquisition(Scope& scope, const Bank* bank, u32 number) {
    if (number != Register::unassigned)
        scope.pools[scope.index_of(bank)].taken.set(number);
    scope.held_below += scope.held_below == scope.registers.size();
    scope.registers.push_back({.bank = bank, .number = number, .held = true});
    return {bank, number, static_cast<u32>(scope.registers.size() - 1), &scope};
}

bool is_bound(const Stream::Body& body, u32 id) {
    return id <= exit_label || (id < body.bound.size() && body.bound[id]);
}

void append(Stream::Body& body, const Item& item) {
    body.items.push_back(item);
    body.marks += !item.is_word();
    if (item.form == Item::label) {
        body.bound.resize(body.scope->labels.size());
        body.bound[item.word] = true;
    }
}

} // namespace

std::size_t Scope::index_of(const Bank* bank) const {
    const auto found = std::ranges::find(backend.banks, bank);
    if (found == backend.banks.end())
        refuse("the {} has no {} registers", backend.name, bank ? bank->name : "such");
    return found - backend.banks.begin();
}

void Scope::check(const Register& reg) const {
    if (!reg.scope)
        return void(index_of(reg.bank));
    if (reg.scope != this || reg.id >= registers.size())
        refuse_foreign("that register");
    if (const Acquisition& known = registers[reg.id]; !known.held)
        refuse("register {} has been released. Release it after its last use, or acquire another",
               Register{known.bank, known.number, reg.id}.name());
}

void Scope::give_back(const Register& reg) noexcept {
    held_below = std::min(held_below, reg.id);
    if (std::exchange(registers[reg.id].held, false) && reg.number != Register::unassigned)
        pools[std::ranges::find(backend.banks, reg.bank) - backend.banks.begin()].taken[reg.number] = false;
}

void Scope::claim_local(u64 end) {
    if (end > backend.local_size)
        refuse("data up to {:#x} does not fit in the {}'s {} KiB of local store. Use less at a time", end, backend.name,
               backend.local_size / 1024);
    local_top = std::max<u32>(local_top, end);
    ++revision;
}

void Stream::Body::truncate(std::size_t count) {
    edits += items.size() + 1;
    while (items.size() > count) {
        const Item item = items.pop_back();
        marks -= !item.is_word();
        if (item.form == Item::label)
            bound[item.word] = false;
    }
}

Stream::Stream(std::shared_ptr<Scope> scope) : body_(std::make_shared<Body>(std::move(scope))) {}

Stream::Stream(const Target& target, const StreamOptions& options)
    : Stream(std::make_shared<Scope>(backend_of(target), options)) {
    if (options.schedule && backend_of(target).fillers.empty())
        refuse("there is no model of the {}'s pipeline to schedule for. Leave `schedule` off", target.name);
}

Stream Stream::sibling() const { return Stream(body_->scope); }
bool Stream::is_sibling(const Stream& other) const { return body_->scope == other.body_->scope; }
const Target& Stream::target() const { return body_->scope->backend; }
const StreamOptions& Stream::options() const { return body_->scope->options; }

void Stream::add(const Instruction& instruction) {
    const Scope& scope = *body_->scope;
    const auto& [a, b, c, d] = instruction.item.ids;
    if (instruction.scope != &scope || instruction.target != &scope.backend || instruction.item.labels ||
        std::max(std::max(a, b), std::max(c, d)) >= scope.held_below)
        check_operands(scope, instruction);
    body_->items.push_back(instruction.item, scope.options.allocate);
}

void Stream::add(Label label) {
    const Scope& scope = *body_->scope;
    if (label.scope != &scope || label.id >= scope.labels.size())
        refuse_foreign("that label");
    if (is_bound(*body_, label.id))
        refuse("the label '{}' is bound already. Make a new label for each place", scope.labels[label.id].name);
    append(*body_, label_item(label.id));
}

void Stream::add(const Stream& other) {
    if (!is_sibling(other))
        refuse("those streams do not share their registers. Make one from the other with `sibling`");
    if (other.body_->open_loops)
        refuse("a loop of that stream is still open. Let its body run to the end, without `break`");
    const std::vector<Item> items = other.body_->items.items();
    std::map<u32, u32> renamed;
    for (const Item& item : items) {
        if (item.form == Item::label && is_bound(*body_, item.word)) {
            const Scope::Place place = body_->scope->labels[item.word];
            renamed[item.word] = label(place.name, place.where).id;
        }
    }
    const auto rename = [&](u32& id) {
        if (const auto found = renamed.find(id); found != renamed.end())
            id = found->second;
    };
    for (Item item : items) {
        if (item.form == Item::label)
            rename(item.word);
        for (unsigned slots = item.labels; slots; slots &= slots - 1)
            rename(item.ids[std::countr_zero(slots)]);
        append(*body_, item);
    }
}

void Stream::add_data(u32 word) { append(*body_, {.word = word, .form = Item::data}); }

void Stream::align(unsigned bytes) {
    if (!std::has_single_bit(bytes) || bytes < instruction_size || bytes > widest_alignment)
        refuse("cannot align code to {} bytes: give a power of two from 4 to {}", bytes, widest_alignment);
    append(*body_, {.word = bytes, .form = Item::alignment});
}

void Stream::replace(std::size_t index, const Instruction& instruction) {
    check_operands(*body_->scope, instruction);
    if (index >= size())
        refuse("there is no instruction {} to replace, for the stream has {}", index, size());
    std::vector<Item> items = body_->items.items();
    *std::ranges::find_if(items, [&](const Item& item) { return item.is_word() && index-- == 0; }) = instruction.item;
    body_->items = Tape(items);
    ++body_->edits;
}

std::size_t Stream::size() const { return body_->items.size() - body_->marks; }
u64 Stream::revision() const { return body_->items.size() + body_->edits + body_->scope->revision; }

void Stream::clear() {
    body_->truncate(0);
    body_->open_loops = 0;
    body_->image.reset();
}

void Stream::reset() {
    clear();
    Scope& scope = *body_->scope;
    for (Scope::Acquisition& acquisition : scope.registers)
        acquisition.held = false;
    scope.held_below = 1;
    std::ranges::fill(scope.pools, Scope::Pool{});
    scope.storage.clear();
    scope.buffers.clear();
    scope.local_top = scope.tags_taken = 0;
    scope.count_register_taken = false;
    ++scope.revision;
}

Register Stream::acquire(const Bank* bank) {
    Scope& scope = *body_->scope;
    bank = bank ?: scope.backend.banks[0];
    Scope::Pool& pool = scope.pools[scope.index_of(bank)];
    if (scope.options.allocate)
        return note_acquisition(scope, bank, Register::unassigned);
    for (u32 tries = bank->first_free; tries < bank->count; ++tries) {
        pool.last = (pool.last > bank->first_free ? pool.last : bank->count) - 1;
        if (!pool.taken[pool.last])
            return note_acquisition(scope, bank, pool.last);
    }
    for (u32 number = bank->first_free; number-- > 0;)
        if (is_spare(*bank, number) && !pool.taken[number])
            return note_acquisition(scope, bank, number);
    refuse("no {} register is left. Release some, or make the stream with `allocate`", bank->name);
}

Register Stream::acquire(const Register& wanted) {
    Scope& scope = *body_->scope;
    const Scope::Pool& pool = scope.pools[scope.index_of(wanted.bank)];
    if (wanted.number >= wanted.bank->count || pool.taken[wanted.number])
        refuse("register {} is taken. Release it first, or ask for another", wanted.name());
    return note_acquisition(scope, wanted.bank, wanted.number);
}

void Stream::release(const Register& reg) {
    Scope& scope = *body_->scope;
    scope.check(reg);
    if (!reg.scope)
        refuse("register {} was not acquired, so it cannot be released", reg.name());
    scope.give_back(reg);
}

unsigned Stream::available(const Bank* bank) const {
    const Scope& scope = *body_->scope;
    bank = bank ?: scope.backend.banks[0];
    const Scope::Pool& pool = scope.pools[scope.index_of(bank)];
    unsigned count = 0;
    for (u32 number = 0; number < bank->count; ++number)
        count += (number >= bank->first_free || is_spare(*bank, number)) && !pool.taken[number];
    return count;
}

Register Stream::result(const Bank* bank) const {
    bank = target().banks[bank ? body_->scope->index_of(bank) : 0];
    return (*bank)[bank->result];
}

Register Stream::parameter(unsigned index, const Bank* bank) {
    if (index >= parameter_count)
        refuse("there is no parameter {}: they are numbered 0 to {}", index, parameter_count - 1);
    bank = result(bank).bank;
    const Register reg = (*bank)[bank->first_parameter + index];
    body_->scope->pools[body_->scope->index_of(bank)].taken.set(reg.number);
    return reg;
}

Label Stream::label(std::string name, std::source_location where) {
    return label(std::move(name), fmt::format("{}:{}", where.file_name(), where.line()));
}

Label Stream::label(std::string name, std::string where) {
    std::vector<Scope::Place>& labels = body_->scope->labels;
    labels.push_back({name.empty() ? fmt::format("L{}", labels.size()) : std::move(name), std::move(where)});
    return {static_cast<u32>(labels.size() - 1), body_->scope.get()};
}

Label Stream::entry() const { return {entry_label, body_->scope.get()}; }
Label Stream::exit() const { return {exit_label, body_->scope.get()}; }

void Stream::keep(std::shared_ptr<void> storage) {
    body_->scope->storage.push_back(std::move(storage));
    ++body_->scope->revision;
}

u32 Stream::use(const std::shared_ptr<Buffer>& buffer) {
    Scope& scope = *body_->scope;
    if (!buffer)
        refuse("that buffer is null: give one from Processor::allocate or lend");
    if (!std::ranges::count(scope.buffers, buffer)) {
        scope.buffers.push_back(buffer);
        ++scope.revision;
    }
    return buffer->address();
}

u32 Stream::reserve_local(u32 bytes) {
    const u32 address = (body_->scope->local_top + widest_alignment - 1) & -widest_alignment;
    body_->scope->claim_local(u64{address} + bytes);
    return address;
}

std::span<const u32> Stream::words() const { return assemble(*this)->words; }
u32 Stream::origin() const { return assemble(*this)->origin; }

std::string Stream::listing() const {
    const std::shared_ptr<const Image> image = assemble(*this, true);
    std::string text;
    auto symbol = image->symbols.begin();
    u32 address = image->origin;
    for (const u32 word : image->words) {
        for (; symbol != image->symbols.end() && symbol->address == address; ++symbol)
            text += symbol->name + ":\n";
        text += fmt::format("{:8x}:  {:08x}  {}\n", address, word, image->backend.disassemble(word, address));
        address += instruction_size;
    }
    return text;
}

} // namespace cellar::synth
