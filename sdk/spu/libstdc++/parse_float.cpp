#include "parse.h"

_LIBCPP_BEGIN_NAMESPACE_STD

float stof(const string& text, size_t* used) { return parse(strtof, text, used); }
double stod(const string& text, size_t* used) { return parse(strtod, text, used); }
long double stold(const string& text, size_t* used) { return stod(text, used); }

_LIBCPP_END_NAMESPACE_STD
