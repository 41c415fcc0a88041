// The exception classes that hold a message.
#include <cstring>
#include <stdexcept>
#include <string>

namespace std {

namespace {
// A count of the owners lies before the text, so that copying never allocates.
int& owners(const char* text) { return reinterpret_cast<int*>(const_cast<char*>(text))[-1]; }
} // namespace

__libcpp_refstring::__libcpp_refstring(const char* text)
    : __imp_(strcpy(static_cast<char*>(::operator new(sizeof(int) + strlen(text) + 1)) + sizeof(int), text)) {
    owners(__imp_) = 1;
}

__libcpp_refstring::__libcpp_refstring(const __libcpp_refstring& other) noexcept : __imp_(other.__imp_) {
    ++owners(__imp_);
}

__libcpp_refstring& __libcpp_refstring::operator=(const __libcpp_refstring& other) noexcept {
    __libcpp_refstring copy(other);
    swap(__imp_, copy.__imp_);
    return *this;
}

__libcpp_refstring::~__libcpp_refstring() {
    if (--owners(__imp_) == 0)
        ::operator delete(&owners(__imp_));
}

#define DEFINE_ERROR(name)                                                                                             \
    name::name(const char* text) : __imp_(text) {}                                                                     \
    name::name(const string& text) : __imp_(text.c_str()) {}                                                           \
    name::name(const name&) noexcept = default;                                                                        \
    name& name::operator=(const name&) noexcept = default;                                                             \
    name::~name() noexcept = default;                                                                                  \
    const char* name::what() const noexcept { return __imp_.c_str(); }

DEFINE_ERROR(logic_error)
DEFINE_ERROR(runtime_error)

domain_error::~domain_error() noexcept = default;
invalid_argument::~invalid_argument() noexcept = default;
length_error::~length_error() noexcept = default;
out_of_range::~out_of_range() noexcept = default;
range_error::~range_error() noexcept = default;
overflow_error::~overflow_error() noexcept = default;
underflow_error::~underflow_error() noexcept = default;

} // namespace std
