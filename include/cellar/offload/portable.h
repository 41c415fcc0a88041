// Objects that another process can rebuild from the hash of their type's name. Not for direct use.
#pragma once

#include <cellar/offload/pup.h>

#include <string>
#include <typeinfo>

#pragma GCC visibility push(default)
namespace cellar::offload::detail {

class Portable;

/// A type's entry in the program's catalogue, which is filled as the program and its libraries load.
class Kind {
public:
    /// A kind without `make` only lends its name to errors and timelines.
    Kind(const std::type_info& type, const std::type_info& label, Portable* (*make)());
    Kind(const Kind&) = delete;
    Kind& operator=(const Kind&) = delete;
    ~Kind();

    /// Passes the identity of `kind`, which may be null.
    static void pass(Pup& p, const Kind*& kind);

    std::uint64_t id;
    /// As the user wrote it, such as "Patch::advance".
    std::string name;
    const std::type_info& type;
    Portable* (*make)();
    /// Whether another type has the same id.
    mutable bool ambiguous = false;
};

class Portable {
public:
    Portable() = default;
    Portable(const Portable&) = delete;
    Portable& operator=(const Portable&) = delete;
    virtual ~Portable() = default;

    virtual const Kind& portable_kind() const = 0;
    virtual void portable_state(Pup& p) = 0;
};

/// Gives a method a type, whose name holds the method's.
template <auto Method>
struct Named {};

template <class T, class Label = T>
inline const Kind kind_of{typeid(T), typeid(Label), []() -> Portable* { return new T; }};
template <class Label>
inline const Kind label_of{typeid(Label), typeid(Label), nullptr};

/// Takes a new object whose kind came from outside.
template <class Base>
std::unique_ptr<Base> checked(Portable* object) {
    std::unique_ptr<Portable> made(object);
    if (!dynamic_cast<Base*>(made.get()))
        Pup::refuse("an object has the wrong type");
    return std::unique_ptr<Base>(static_cast<Base*>(made.release()));
}

/// A pointer that travels with whatever class it points to.
template <class Base>
struct Boxed {
    std::shared_ptr<Base> object;

    Base* operator->() const { return object.get(); }
    void pup(Pup& p) {
        const Kind* kind = object ? &object->portable_kind() : nullptr;
        Kind::pass(p, kind);
        if (kind && p.unpacking())
            object = checked<Base>(kind->make());
        if (kind)
            object->portable_state(p);
    }
};

} // namespace cellar::offload::detail
#pragma GCC visibility pop
