/* libm for vectors. Link with -lsimdmath, or include <simdmath/NAME.h> and call _NAME, which is inline. */
#ifndef _SIMDMATH_H_
#define _SIMDMATH_H_

#include <simdmath/_list.h>

#ifdef __cplusplus
extern "C" {
#endif

#define __SIMDMATH_DECLARE(result, name, parameters, arguments) result name parameters;
__SIMDMATH_ALL(__SIMDMATH_DECLARE)

#ifdef __cplusplus
}
#endif

#endif
