#include "machine/spu/dma_rules.h"
#include "synth/spu/backend.h"

namespace cellar::synth::spu {
namespace {

namespace rules = cellar::spu::dma;

constexpr u32 tag_count = 32, wait_for_all = 2;
/// Loops over blocks leave the rest to the program.
constexpr u32 most_block_tags = 16;

Value rounded_up(const Value& bytes) {
    if (bytes.integer() && *bytes.integer() < 0)
        refuse("cannot move {} bytes", *bytes.integer());
    return (require_word(bytes, "a size").as(Type::u32) + 15) & -16;
}

void check_tag(const Value& tag) {
    if (const i64 number = tag.integer().value_or(0); number < 0 || number >= tag_count)
        refuse("there is no DMA tag {}: they are numbered 0 to 31", number);
}

/// What is not known yet is assumed to suit the rest.
void check(unsigned command, const Value& local, const Value& address, const Value& bytes) {
    const u32 opcode = command & 0xffff;
    const bool single = rules::family(opcode) == rules::Family::single;
    const u32 from = address.integer().value_or(single ? local.integer().value_or(0) % 16 : 0);
    if (single && !bytes.integer())
        return;
    try {
        rules::check_command({opcode, static_cast<u32>(local.integer().value_or(from % 16)), from,
                              static_cast<u32>(bytes.integer().value_or(0))});
    } catch (const Error& error) {
        refuse("{}", error.what());
    }
}

} // namespace

void write_channel(Stream& code, unsigned channel, const Value& value) {
    const Undo undo(code);
    Evaluation evaluation(code);
    code.add(wrch(channel, evaluation.hold(value, r)));
}

void dma(Stream& code, unsigned command, const Value& local, const Value& address, const Value& bytes,
         const Value& tag) {
    const Undo undo(code);
    check_tag(tag);
    check(command, local, address, bytes);
    write_channel(code, channel::local_address, require_word(local, "a local address"));
    write_channel(code, channel::address, require_word(address, "an address"));
    write_channel(code, channel::size, require_word(bytes, "a size"));
    write_channel(code, channel::tag, require_word(tag, "a tag"));
    write_channel(code, channel::command, command);
    if (local.integer() && bytes.integer() && rules::family(command) == rules::Family::single)
        code.body().scope->claim_local(*local.integer() + *bytes.integer());
}

void wait_for_tags(Stream& code, const Value& mask) {
    const Undo undo(code);
    write_channel(code, channel::tag_mask, require_word(mask, "a mask of tags"));
    write_channel(code, channel::tag_update, wait_for_all);
    Evaluation evaluation(code);
    code.add(rdch(evaluation.temporary(r), channel::tag_status));
}

void transfer(Stream& code, unsigned command, const Value& local, const Value& address, const Value& bytes,
              unsigned tag) {
    const Undo undo(code);
    check_tag(tag);
    check(command, local, address, 16);
    const Value total = rounded_up(bytes);
    if (local.integer() && total.integer())
        code.body().scope->claim_local(*local.integer() + *total.integer());
    if (total.integer() && *total.integer() <= rules::largest) {
        dma(code, command, local, address, total, tag);
    } else {
        for (const Variable& offset : Loop(code, 0, total, rules::largest)) {
            const Value left = total - offset;
            dma(code, command, local + offset, address + offset, select(left > rules::largest, rules::largest, left),
                tag);
        }
    }
    wait_for_tags(code, 1U << tag);
}

Blocks::Blocks(Stream code, const Value& address, const Value& bytes, unsigned block)
    : Loop(std::move(code), address, require_word(address, "an address").as(Type::u32) + rounded_up(bytes)) {
    if (&this->code().target() != &target())
        refuse("only an SPU has a local store to stream through. Loop over the elements instead");
    if (block == 0 || block % 16 || block > rules::largest)
        refuse("a block cannot be {} bytes: give a multiple of 16, up to {}", block, rules::largest);
    step = block;
    type = Type::u32;
}

const Variable& Blocks::size() const {
    counter();
    return *size_;
}

Value Blocks::size_at(const Value& address) const {
    if (const std::optional<i64> bytes = (stop.as(type) - start.as(type)).integer(); bytes && *bytes % step == 0)
        return step;
    const Value left = last_.as(Type::u32) - address.as(Type::u32);
    return select(left > step, step, left);
}

void Blocks::prepare() {
    Scope& scope = *code().body().scope;
    if ((buffers != 1 && buffers != 2) || (!places.empty() && places.size() != buffers))
        refuse("give one or two buffers, and either an address for each or none");
    if (scope.tags_taken == most_block_tags)
        refuse("at most {} loops over blocks can be open at once. Close one first", most_block_tags / 2);
    while (places.size() < buffers)
        places.push_back(code().reserve_local(step));
    for (const u32 place : places) {
        check(command::get, place, start, step);
        scope.claim_local(place + step);
    }
    if (buffers == 2 && std::abs(i64{places[0]} - places[1]) < step)
        refuse("the buffers at {:#x} and {:#x} overlap. Put them {} bytes apart", places[0], places[1], step);

    toggle_ = places.front() ^ places.back();
    first_tag_ = tag_count - scope.tags_taken - 2;
    local_.emplace(hold(Type::i32, places[0]));
    tag_.emplace(hold(Type::u32, first_tag_));
    last_ = settle(stop);
    end_ = settle(limit());
    size_.emplace(hold(Type::i32, size_at(counter())));
    if (buffers == 2 && loads)
        dma(code(), command::get, *local_, counter(), *size_, *tag_);
    scope.tags_taken += 2;
}

/// Each buffer has its own tag, and a get is fenced behind the put that last left its buffer.
std::vector<Variable> Blocks::fetch() {
    constexpr unsigned get = command::get + command::fence;
    if (const Value bytes = size_at(counter()); !bytes.integer())
        *size_ = bytes;
    if (loads && buffers == 1) {
        dma(code(), get, *local_, counter(), *size_, *tag_);
    } else if (loads) {
        const Label none_left = code().label();
        const Value ahead = counter().as(Type::u32) + step;
        branch_if(code(), ahead >= end_.as(Type::u32), none_left);
        dma(code(), get, *local_ ^ toggle_, ahead, size_at(ahead), *tag_ ^ 1);
        code().add(none_left);
    }
    wait_for_tags(code(), 1 << *tag_);
    return {*local_};
}

void Blocks::put_back() {
    if (stores)
        dma(code(), command::put, *local_, counter(), *size_, *tag_);
    if (buffers == 2) {
        *local_ = *local_ ^ toggle_;
        *tag_ = *tag_ ^ 1;
    }
}

void Blocks::finish() {
    wait_for_tags(code(), 3U << first_tag_);
    code().body().scope->tags_taken = tag_count - first_tag_ - 2;
}

} // namespace cellar::synth::spu
