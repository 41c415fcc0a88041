// The type descriptions that the compiler emits, as the Itanium C++ ABI lays them out.
#pragma once

#include <stddef.h>

namespace std {

/// <typeinfo>'s class, declared again to give it an operator delete. Otherwise its destructor would bring malloc into
/// every program that has a virtual function.
class type_info {
public:
    virtual ~type_info();
    static void operator delete(void*) {}

    const char* name;
};

} // namespace std

namespace __cxxabiv1 {

struct __class_type_info;

struct Base {
    const __class_type_info* type;
    long offset_and_flags;

    bool is_virtual() const { return offset_and_flags & 1; }
    bool is_public() const { return offset_and_flags & 2; }
    /// For a virtual base, where the vtable holds its offset.
    ptrdiff_t offset() const { return offset_and_flags >> 8; }
};

struct __class_type_info : std::type_info {
    virtual unsigned base_count() const;
    virtual Base base(unsigned index) const;
};

/// One public base, at offset 0.
struct __si_class_type_info : __class_type_info {
    unsigned base_count() const override;
    Base base(unsigned index) const override;

    const __class_type_info* only_base;
};

struct __vmi_class_type_info : __class_type_info {
    unsigned base_count() const override;
    Base base(unsigned index) const override;

    unsigned flags;
    unsigned count;
    Base bases[];
};

} // namespace __cxxabiv1
