#pragma once

#include <cellar/offload/pup.h>

#include <string>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

class ReadonlyBase {
public:
    ReadonlyBase(const ReadonlyBase&) = delete;
    ReadonlyBase& operator=(const ReadonlyBase&) = delete;

    virtual void pass(Pup& p) = 0;
    const std::string& name() const { return name_; }

protected:
    explicit ReadonlyBase(std::string name);
    ~ReadonlyBase();
    void check_open() const;

private:
    std::string name_;
};

} // namespace detail

/// A global that every worker of every process may read, and that checkpoints keep.
/// The start function sets it before it first sends, creates or awaits anything.
template <class T>
class Readonly final : detail::ReadonlyBase {
public:
    /// The name identifies it in other processes and in checkpoints.
    explicit Readonly(std::string name, T initial = {}) : ReadonlyBase(std::move(name)), value_(std::move(initial)) {}

    void set(T value) {
        check_open();
        value_ = std::move(value);
    }
    const T& operator*() const { return value_; }
    const T* operator->() const { return &value_; }

private:
    void pass(Pup& p) override { p(value_); }

    T value_;
};

} // namespace cellar::offload
#pragma GCC visibility pop
