#include <simdmath.h>
