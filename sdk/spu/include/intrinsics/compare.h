/* Comparisons, which set every bit of the elements where they hold. */

/* clang-format off */

#define __SPU_COMPARE(T, R, equal, greater) \
    __SPU_OP2(T, T, R, spu_cmpeq, equal)   __SPU_OP_SCALAR(T, T, R, spu_cmpeq, equal) \
    __SPU_OP2(T, T, R, spu_cmpgt, greater) __SPU_OP_SCALAR(T, T, R, spu_cmpgt, greater)

__SPU_COMPARE(vec_uchar16, vec_uchar16, si_ceqb, si_clgtb)
__SPU_COMPARE(vec_char16,  vec_uchar16, si_ceqb, si_cgtb)
__SPU_COMPARE(vec_ushort8, vec_ushort8, si_ceqh, si_clgth)
__SPU_COMPARE(vec_short8,  vec_ushort8, si_ceqh, si_cgth)
__SPU_COMPARE(vec_uint4,   vec_uint4,   si_ceq,  si_clgt)
__SPU_COMPARE(vec_int4,    vec_uint4,   si_ceq,  si_cgt)

__SPU_OP2(vec_float4, vec_float4, vec_uint4, spu_cmpeq, si_fceq)
__SPU_OP2(vec_float4, vec_float4, vec_uint4, spu_cmpgt, si_fcgt)
__SPU_OP2(vec_float4, vec_float4, vec_uint4, spu_cmpabseq, si_fcmeq)
__SPU_OP2(vec_float4, vec_float4, vec_uint4, spu_cmpabsgt, si_fcmgt)

/* Only PowerXCell has instructions that compare or classify doubles, so these do without. An operator compares element
 * by element only if its operands are plain vectors, not AltiVec ones. */
typedef double __spu_doubles __attribute__((__vector_size__(16)));
#define __SPU_COMPARE_DOUBLES(name, absolute_name, op) \
    __SPU_OVERLOAD vec_ullong2 name(vec_double2 __a, vec_double2 __b) { \
        return (vec_ullong2)((__spu_doubles)__a op (__spu_doubles)__b); \
    } \
    __SPU_OVERLOAD vec_ullong2 absolute_name(vec_double2 __a, vec_double2 __b) { \
        const qword __sign = (qword)spu_splats(1ULL << 63); \
        return name((vec_double2)si_andc((qword)__a, __sign), (vec_double2)si_andc((qword)__b, __sign)); \
    }

__SPU_COMPARE_DOUBLES(spu_cmpeq, spu_cmpabseq, ==)
__SPU_COMPARE_DOUBLES(spu_cmpgt, spu_cmpabsgt, >)

/* clang-format on */

#define SPU_SV_NEG_DENORM 0x01
#define SPU_SV_POS_DENORM 0x02
#define SPU_SV_NEG_ZERO 0x04
#define SPU_SV_POS_ZERO 0x08
#define SPU_SV_NEG_INFINITY 0x10
#define SPU_SV_POS_INFINITY 0x20
#define SPU_SV_NAN 0x40

__SPU_INLINE vec_ullong2 spu_testsv(vec_double2 __a, unsigned __classes) {
    const vec_uint4 __high = __builtin_shufflevector((vec_uint4)__a, (vec_uint4)__a, 0, 0, 2, 2);
    const vec_uint4 __low = __builtin_shufflevector((vec_uint4)__a, (vec_uint4)__a, 1, 1, 3, 3);
    const vec_uint4 __size = (__high & 0x7fffffff) | (spu_cmpgt(__low, 0) & 1);
    const vec_uint4 __zero = spu_cmpeq(__size, 0);
    const vec_uint4 __positive = (spu_cmpeq(__size, 0x7ff00000) & SPU_SV_POS_INFINITY) | (__zero & SPU_SV_POS_ZERO) |
                                 (~(__zero | spu_cmpgt(__size, 0xfffff)) & SPU_SV_POS_DENORM);
    const vec_uint4 __found = __positive >> (__high >> 31) | (spu_cmpgt(__size, 0x7ff00000) & SPU_SV_NAN);
    return (vec_ullong2)spu_cmpgt(__found & __classes, 0);
}
