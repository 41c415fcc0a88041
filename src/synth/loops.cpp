#include <cellar/synth/loops.h>

#include "synth/evaluation.h"

namespace cellar::synth {
namespace {

constexpr unsigned vector_size = 16;

Value least(const Value& a, const Value& b) { return select(a < b, a, b); }

Stream stream_of(const std::vector<Loop*>& members) {
    if (members.empty())
        refuse("zip needs at least one loop");
    for (Loop* member : members)
        if (!member || &member->code().body() != &members[0]->code().body())
            refuse("the loops of a zip must all be made for the same stream");
    return members[0]->code();
}

} // namespace

Loop::Loop(Stream code, Value start, Value stop, i64 step)
    : start(std::move(start)), stop(std::move(stop)), step(step), code_(std::move(code)) {
    trips();
}

/// Addresses need all 32 bits, so the sign counts only where a negative number is to be expected.
Type Loop::compared_as() const {
    const std::optional<i64> first = start.integer(), last = stop.integer();
    if (first && last)
        return std::min(*first, *last + std::min<i64>(step, 0)) < 0 ? Type::i32 : Type::u32;
    if (step < 0 || first.value_or(0) < 0 || last.value_or(0) < 0)
        return Type::i32;
    const auto is_unsigned = [](const Value& bound) {
        return bound.type() == Type::u32 || bound.integer() > INT32_MAX;
    };
    const bool may_be_negative = start.type() == Type::i32 || stop.type() == Type::i32;
    return (is_unsigned(start) || is_unsigned(stop)) && !may_be_negative ? Type::u32 : type;
}

Value Loop::compare(const Value& counter, const Value& limit, bool goes_on) const {
    const Value a = counter.as(compared_as()), b = limit.as(compared_as());
    return step > 0 ? (goes_on ? a < b : a >= b) : (goes_on ? a > b : a <= b);
}

Value Loop::trips() const {
    if (step == 0 || step <= INT32_MIN || step > INT32_MAX)
        refuse("a loop cannot step by {}: give a number of 32 bits other than zero", step);
    if (type != Type::i32 && type != Type::u32)
        refuse("a loop's counter must be i32 or u32");
    const Value first = require_word(start, "a loop's start").as(Type::u32);
    const Value last = require_word(stop, "a loop's stop").as(Type::u32);
    const Value count =
        select(compare(first, last, true), ((step > 0 ? last - first : first - last) - 1) / std::abs(step) + 1, 0);
    if (count.integer() > 0) {
        const i64 end = *first.integer() + *count.integer() * step;
        if (std::max(end, *first.integer()) > (compared_as() == Type::i32 ? INT32_MAX : i64{UINT32_MAX}) ||
            end < INT32_MIN)
            refuse("a counter from {} to {} does not fit in 32 bits. Use a smaller range", *first.integer(), end);
    }
    return count;
}

Variable Loop::hold(Type of, const std::optional<Value>& first, bool vector) {
    return held_.emplace_back(vector ? Variable::vector(code_, of, first) : Variable(code_, of, first));
}

Value Loop::settle(const Value& value) {
    return value.integer() == 0 || value.held_in() ? value.as(type) : hold(type, value.as(type));
}

void Loop::enter(const Value& first_trip) {
    if (!held_.empty())
        refuse("this loop is open already. Make another for the inner loop");
    hold(type, start.as(type) + first_trip.as(type) * step);
}

void Loop::leave() {
    Scope& scope = *code_.body().scope;
    for (const Variable& variable : std::exchange(held_, {}))
        scope.give_back(variable.reg());
    if (std::exchange(counts_in_register_, false))
        scope.count_register_taken = false;
    top_ = {};
}

std::vector<Variable> Loop::open() {
    const Undo undo(code_);
    Scope& scope = *code_.body().scope;
    const Value all = trips();
    enter(0);
    try {
        if (parallel) {
            // The first few runs take one iteration more than the rest.
            Evaluation evaluation(code_);
            const auto word = [&](const Value& value) {
                return Value(evaluation.hold(value, *scope.backend.banks[0]), Type::u32);
            };
            const Value total = word(all), share = word(total / ranks(code_));
            const Value extra = word(total - share * ranks(code_));
            held_[0] += ((rank(code_) * share + least(rank(code_), extra)) * step).as(type);
            limit_ = settle(counter() + ((share - (rank(code_) < extra)) * step).as(type));
        } else {
            // The body may change a variable.
            limit_ = stop.held_in() ? hold(type, stop.as(type)) : settle(stop);
        }
        const Label top = code_.label();
        next_ = code_.label(), done_ = code_.label(), end_ = code_.label();
        breaks_ = false;
        if (parallel || all.integer() <= 0)
            branch_if(code_, compare(counter(), limit_, false), end_);
        if (use_count_register && !parallel) {
            Evaluation evaluation(code_);
            if (const auto set = scope.backend.set_count(evaluation.hold(all, *scope.backend.banks[0]))) {
                if (scope.count_register_taken)
                    refuse("an outer loop is using the count register. Use it for the innermost loop only");
                code_.add(*set);
                counts_in_register_ = scope.count_register_taken = true;
            }
        }
        prepare();
        code_.add(top_ = top);
        std::vector<Variable> variables = fetch();
        ++code_.body().open_loops;
        return variables;
    } catch (...) {
        leave();
        throw;
    }
}

void Loop::close() {
    require_open();
    const Undo undo(code_);
    const Backend& backend = backend_of(code_.target());
    code_.add(next_);
    put_back();
    held_[0] += step;
    if (counts_in_register_)
        code_.add(backend.count_down(top_));
    else
        branch_if(code_, compare(counter(), limit_, true), top_, true);
    if (breaks_) {
        code_.add(backend.jump(end_));
        code_.add(done_);
        put_back();
    }
    code_.add(end_);
    finish();
    leave();
    code_.body().open_loops -= code_.body().open_loops > 0;
}

void Loop::require_open() const {
    if (!top_.scope)
        refuse("this loop is not open. Ask from within its body");
}

Label Loop::next() const {
    if (!next_.scope)
        require_open();
    return next_;
}

Label Loop::done() {
    require_open();
    breaks_ = true;
    return done_;
}

const Variable& Loop::counter() const {
    if (held_.empty())
        require_open();
    return held_[0];
}

Elements::Elements(Stream code, Value address, const Value& length, Type element, bool vectors, unsigned stride)
    : Loop(std::move(code), 0, require_word(length, "a length") * size_of(element)), address(std::move(address)),
      element_(element), vectors_(vectors) {
    const Target& target = this->code().target();
    vectors_ |= &bank_for(target, Type::bits, true) == &bank_for(target, Type::bits);
    step = i64{stride} * (vectors_ ? vector_size : size_of(element));
    type = Type::u32;
    if (stop.integer() < 0 && stop.integer())
        refuse("an array cannot have {} elements", *length.integer());
}

void Elements::prepare() {
    if (vectors_ && address.integer().value_or(0) % vector_size)
        refuse("vectors cannot start at {:#x}: give a multiple of 16", *address.integer());
    base_ = hold(Type::u32, require_word(address, "an address").as(Type::u32));
    const bool widened = !vectors_ && size_of(element_) < 4;
    current_.emplace(hold(!widened ? element_ : is_signed(element_) ? Type::i32 : Type::u32, {}, vectors_));
}

std::vector<Variable> Elements::fetch() {
    if (loads)
        load(code(), current_->as(element_), base_, counter());
    assignments_ = code().body().scope->registers[current_->reg().id].assignments;
    return {*current_};
}

void Elements::put_back() {
    if (stores && (!loads || code().body().scope->registers[current_->reg().id].assignments != assignments_))
        store(code(), current_->as(element_), base_, counter());
}

Zip::Zip(std::vector<Loop*> members) : Loop(stream_of(members), 0, 0), members_(std::move(members)) {
    type = Type::u32;
    stop = members_[0]->trips();
    for (const Loop* member : members_) {
        stop = member == members_[0] ? stop : least(stop, member->trips());
        parallel |= member->parallel;
    }
}

void Zip::prepare() {
    for (Loop* member : members_) {
        member->enter(parallel ? Value(counter()) : 0);
        // The counters move together, so this stays true for a member that wants it.
        member->limit_ = member->counter() + ((limit() - counter()) * member->step).as(member->type);
        member->prepare();
    }
}

std::vector<Variable> Zip::fetch() {
    std::vector<Variable> all;
    for (Loop* member : members_)
        for (const Variable& variable : member->fetch())
            all.push_back(variable);
    return all;
}

void Zip::put_back() {
    for (Loop* member : members_) {
        member->put_back();
        member->held_[0] += member->step;
    }
}

void Zip::finish() {
    // What they have taken is given back in the opposite order.
    for (auto member = members_.rbegin(); member != members_.rend(); ++member) {
        (*member)->finish();
        (*member)->leave();
    }
}

} // namespace cellar::synth
