// Nothing is thrown, but programs still derive from these classes and pass them around.
#include <any>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <typeinfo>
#include <variant>

namespace std {

bad_alloc::bad_alloc() noexcept = default;
bad_array_new_length::bad_array_new_length() noexcept = default;
bad_cast::bad_cast() noexcept = default;
bad_typeid::bad_typeid() noexcept = default;

#define DEFINE_WHAT(name)                                                                                              \
    const char* name::what() const noexcept { return "std::" #name; }
#define DEFINE_EXCEPTION(name)                                                                                         \
    name::~name() noexcept = default;                                                                                  \
    DEFINE_WHAT(name)

DEFINE_EXCEPTION(exception)
DEFINE_EXCEPTION(bad_exception)
DEFINE_EXCEPTION(bad_alloc)
DEFINE_EXCEPTION(bad_array_new_length)
DEFINE_EXCEPTION(bad_cast)
DEFINE_EXCEPTION(bad_typeid)
DEFINE_EXCEPTION(bad_weak_ptr)
DEFINE_EXCEPTION(bad_optional_access)
DEFINE_WHAT(bad_variant_access)
DEFINE_WHAT(bad_any_cast)
bad_function_call::~bad_function_call() noexcept = default;

} // namespace std
