/* One-word names for the vector types, with those that only VMX has. */
#ifndef _VEC_TYPES_H_
#define _VEC_TYPES_H_

#include <spu_intrinsics.h>

typedef vec_uchar16 vec_bchar16;
typedef vec_ushort8 vec_bshort8;
typedef vec_ushort8 vec_pixel8;
typedef vec_uint4 vec_bint4;

#endif
