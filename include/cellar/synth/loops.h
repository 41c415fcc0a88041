// Loops in a stream. The body of `for (Variable i : loop)` runs once, and what it adds to the stream is what repeats.
#pragma once

#include <cellar/synth/values.h>

#include <utility>

#pragma GCC visibility push(default)
namespace cellar::synth {

/// Counts from `start` towards `stop`, which it does not reach. It may be opened again after it is closed.
class Loop {
public:
    Loop(Stream code, Value start, Value stop, std::int64_t step = 1);
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    virtual ~Loop() = default;

    // These may be changed until it is opened.

    Value start;
    Value stop;
    std::int64_t step;
    /// Of the counter: i32 or u32.
    Type type = Type::i32;
    /// Whether each of the runs that Processor::start_many begins takes only its own block of the iterations.
    bool parallel = false;
    /// Whether to count in the processor's own loop register, if it has one. Such loops do not nest.
    bool use_count_register = false;

    /// Adds what comes before the body, and returns the loop's variables.
    std::vector<Variable> open();
    /// Adds what comes after it, and releases the loop's registers.
    void close();

    // While it is open.

    /// Where `continue` and `break` go. Leaving by either still saves what has been changed. The first
    /// stays good after the loop is closed.
    Label next() const;
    Label done();
    const Variable& counter() const;

    Stream& code() { return code_; }

    struct Iterator {
        Loop* loop;
        std::vector<Variable> variables;

        const Variable& operator*() const { return variables.front(); }
        void operator++() { std::exchange(loop, nullptr)->close(); }
        bool operator!=(std::nullptr_t) const { return loop != nullptr; }
    };
    Iterator begin() { return {this, open()}; }
    std::nullptr_t end() const { return nullptr; }

protected:
    // What a kind of loop adds: before the first iteration, before and after each body, and after the last.
    virtual void prepare() {}
    virtual std::vector<Variable> fetch() { return {counter()}; }
    virtual void put_back() {}
    virtual void finish() {}

    /// A variable that lasts until the loop is closed.
    Variable hold(Type type, const std::optional<Value>& first = {}, bool vector = false);
    /// The value if it is zero or already in a register, and otherwise such a variable.
    Value settle(const Value& value);
    /// Where the counter stops in this run.
    const Value& limit() const { return limit_; }

private:
    friend class Zip;
    /// How many iterations there are in all runs together.
    Value trips() const;
    void enter(const Value& first_trip);
    void leave();
    Type compared_as() const;
    Value compare(const Value& counter, const Value& limit, bool goes_on) const;
    void require_open() const;

    Stream code_;
    std::vector<Variable> held_;
    Value limit_ = 0;
    Label top_, next_, done_, end_;
    bool counts_in_register_ = false;
    bool breaks_ = false;
};

/// 0, 1, and so on below `times`.
inline Loop count(Stream code, Value times) { return {std::move(code), 0, std::move(times)}; }

/// Gives each element or vector of an array that the core addresses itself, and stores it if the body assigns to it.
class Elements : public Loop {
public:
    /// `length` counts elements, and is rounded up to whole vectors.
    Elements(Stream code, Value address, const Value& length, Type element, bool vectors = false, unsigned stride = 1);

    Value address;
    bool loads = true;
    bool stores = true;

private:
    void prepare() override;
    std::vector<Variable> fetch() override;
    void put_back() override;

    Type element_;
    bool vectors_;
    Value base_ = 0;
    std::optional<Variable> current_;
    std::uint32_t assignments_ = 0;
};

/// Steps through several loops together until the shortest ends. The loops must outlive it.
class Zip : public Loop {
public:
    explicit Zip(std::vector<Loop*> members);

    struct Iterator : Loop::Iterator {
        std::vector<Variable>& operator*() { return variables; }
    };
    Iterator begin() { return {Loop::begin()}; }

private:
    void prepare() override;
    std::vector<Variable> fetch() override;
    void put_back() override;
    void finish() override;

    std::vector<Loop*> members_;
};

} // namespace cellar::synth
#pragma GCC visibility pop
