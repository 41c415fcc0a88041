/* Conversions between element types. A scale is 0 to 127. */

/* clang-format off */

__SPU_OP1(vec_char16,  vec_short8,  spu_extend, si_xsbh)
__SPU_OP1(vec_short8,  vec_int4,    spu_extend, si_xshw)
__SPU_OP1(vec_int4,    vec_llong2,  spu_extend, si_xswd)
__SPU_OP1(vec_float4,  vec_double2, spu_extend, si_fesd)
__SPU_OP1(vec_double2, vec_float4,  spu_roundtf, si_frds)

/* The instructions take only a constant scale. Any other becomes a multiplication, which gives the same result. */
#define __SPU_POWER_OF_TWO(n) ((qword)spu_splats((127 + (n)) << 23))
#define __SPU_CHECK_SCALE __attribute__((__diagnose_if__(__scale > 127, "the scale must be 0 to 127", "error")))

/* 2^-127 is not a float, so the conversion does the first halving. */
#define __SPU_TO_FLOAT(T, op) \
    __SPU_OVERLOAD vec_float4 spu_convtf(T __a, unsigned __scale) __SPU_CHECK_SCALE { \
        return (vec_float4)(__builtin_constant_p(__scale) ? op((qword)__a, __scale) \
                                                          : si_fm(op((qword)__a, 1), __SPU_POWER_OF_TWO(1 - __scale))); \
    }
#define __SPU_FROM_FLOAT(T, name, op) \
    __SPU_OVERLOAD T name(vec_float4 __a, unsigned __scale) __SPU_CHECK_SCALE { \
        return (T)(__builtin_constant_p(__scale) ? op((qword)__a, __scale) \
                                                 : op(si_fm((qword)__a, __SPU_POWER_OF_TWO(__scale)), 0)); \
    }

__SPU_TO_FLOAT(vec_int4,  si_csflt)
__SPU_TO_FLOAT(vec_uint4, si_cuflt)
__SPU_FROM_FLOAT(vec_int4,  spu_convts, si_cflts)
__SPU_FROM_FLOAT(vec_uint4, spu_convtu, si_cfltu)

/* clang-format on */
