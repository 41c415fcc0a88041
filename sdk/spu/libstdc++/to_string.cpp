// The host formats the number, as for every printf.
#include <cstdio>
#include <string>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace {
string formatted(const char* format, auto value) {
    // The largest double has 309 digits before the point.
    char text[320];
    return string(text, snprintf(text, sizeof text, format, value));
}
} // namespace

string to_string(long long value) { return formatted("%lld", value); }
string to_string(long value) { return to_string(static_cast<long long>(value)); }
string to_string(int value) { return to_string(static_cast<long long>(value)); }
string to_string(unsigned long long value) { return formatted("%llu", value); }
string to_string(unsigned long value) { return to_string(static_cast<unsigned long long>(value)); }
string to_string(unsigned value) { return to_string(static_cast<unsigned long long>(value)); }
string to_string(double value) { return formatted("%f", value); }
string to_string(long double value) { return to_string(static_cast<double>(value)); }
string to_string(float value) { return to_string(static_cast<double>(value)); }

_LIBCPP_END_NAMESPACE_STD
