// dynamic_cast, by the words of the standard: down if one target derives from the source, or else across.
#include "type_info.h"

namespace __cxxabiv1 {
namespace {

struct Object {
    const char* address;
    const __class_type_info* type;

    bool operator==(const Object&) const = default;

    template <class T>
    T from_vtable(ptrdiff_t offset) const {
        return *reinterpret_cast<const T*>(*reinterpret_cast<const char* const*>(address) + offset);
    }
};

/// Calls visit(part, is_public) for an object and its bases, once for each path.
void walk(Object object, bool is_public, auto& visit) {
    visit(object, is_public);
    for (unsigned n = 0; n < object.type->base_count(); ++n) {
        const Base base = object.type->base(n);
        const ptrdiff_t offset = base.is_virtual() ? object.from_vtable<ptrdiff_t>(base.offset()) : base.offset();
        walk({object.address + offset, base.type}, is_public && base.is_public(), visit);
    }
}

/// The objects that a search has met.
struct Found {
    const char* address = nullptr;
    bool several = false;
    bool reachable = false;

    void add(Object object, bool is_public) {
        several |= address && address != object.address;
        reachable |= is_public;
        address = object.address;
    }
    const char* result() const { return reachable && !several ? address : nullptr; }
};

Found find(Object whole, Object wanted) {
    Found found;
    auto visit = [&](Object part, bool is_public) {
        if (part == wanted)
            found.add(part, is_public);
    };
    walk(whole, true, visit);
    return found;
}

} // namespace

extern "C" const void* __dynamic_cast(const char* address, const __class_type_info* source_type,
                                      const __class_type_info* target_type, ptrdiff_t /*hint*/) {
    // Before a vtable lie the offset and the type of the whole object.
    const Object source{address, source_type};
    const Object whole{address + source.from_vtable<ptrdiff_t>(-8), source.from_vtable<const __class_type_info*>(-4)};

    Found down, across;
    auto visit = [&](Object part, bool is_public) {
        if (part.type != target_type)
            return;
        across.add(part, is_public);
        if (const Found inside = find(part, source); inside.address)
            down.add(part, inside.reachable);
    };
    walk(whole, true, visit);

    if (down.result())
        return down.result();
    return across.result() && find(whole, source).reachable ? across.result() : nullptr;
}

} // namespace __cxxabiv1
