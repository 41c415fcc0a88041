// The generator behind C++98's random_shuffle. It draws on rand, as GCC's did.
#include <algorithm>
#include <cstdlib>

_LIBCPP_BEGIN_NAMESPACE_STD

__rs_default::__rs_default() = default;
__rs_default::__rs_default(const __rs_default&) = default;
__rs_default::~__rs_default() {}
__rs_default::result_type __rs_default::operator()() { return static_cast<result_type>(rand()) << 16 ^ rand(); }
__rs_default __rs_get() { return {}; }

_LIBCPP_END_NAMESPACE_STD
