// Singles have no infinities or NaNs, so the formulas are enough.
#include "complex.h"

DEFINE_QUOTIENT(quotient, float, __builtin_fabsf)

_Complex float __mulsc3(float a, float b, float c, float d) { return COMPLEX_PRODUCT(a, b, c, d); }
_Complex float __divsc3(float a, float b, float c, float d) { return quotient(a, b, c, d); }
