// The library's copy of each inline function. They are in sections of their own, so that the linker can drop them.
#include <simdmath.h>
#include <simdmath/_lanes.h>
#include <simdmath/_series.h>

#define DEFINE(result, name, parameters, arguments)                                                                    \
    result name parameters { return _##name arguments; }
__SIMDMATH_ALL(DEFINE)
