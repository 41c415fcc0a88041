/* The SPU's C and C++ language extensions: vector types, channels, and the specific (si_) and generic (spu_)
 * intrinsics. */
#ifndef _SPU_INTRINSICS_H
#define _SPU_INTRINSICS_H

typedef __vector signed char qword;
typedef __vector unsigned char vec_uchar16;
typedef __vector signed char vec_char16;
typedef __vector unsigned short vec_ushort8;
typedef __vector signed short vec_short8;
typedef __vector unsigned int vec_uint4;
typedef __vector signed int vec_int4;
typedef __vector unsigned long long vec_ullong2;
typedef __vector signed long long vec_llong2;
typedef __vector float vec_float4;
typedef __vector double vec_double2;

#define __align_hint __builtin_spu_align_hint

#include "intrinsics/forms.h"
/* The build writes this one from the instruction table. */
#include "intrinsics/specific.h"

#include "intrinsics/elements.h"

#include "intrinsics/arithmetic.h"
#include "intrinsics/channels.h"
#include "intrinsics/compare.h"
#include "intrinsics/control.h"
#include "intrinsics/convert.h"
#include "intrinsics/logic.h"
#include "intrinsics/shift.h"

#endif
