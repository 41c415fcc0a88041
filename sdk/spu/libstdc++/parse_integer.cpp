#include "parse.h"

_LIBCPP_BEGIN_NAMESPACE_STD

int stoi(const string& text, size_t* used, int base) { return stol(text, used, base); }
long stol(const string& text, size_t* used, int base) { return parse(strtol, text, used, base); }
unsigned long stoul(const string& text, size_t* used, int base) { return parse(strtoul, text, used, base); }
long long stoll(const string& text, size_t* used, int base) { return parse(strtoll, text, used, base); }
unsigned long long stoull(const string& text, size_t* used, int base) { return parse(strtoull, text, used, base); }

_LIBCPP_END_NAMESPACE_STD
