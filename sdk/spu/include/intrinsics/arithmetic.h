/* Arithmetic. Each float intrinsic is exactly its instruction, never contracted or reordered. */

/* clang-format off */

#define __SPU_FLOATS(F, name, for_single, for_double) F(vec_float4, name, for_single) F(vec_double2, name, for_double)

__SPU_HALVES(__SPU_BINARY,      spu_add, si_ah)
__SPU_HALVES(__SPU_WITH_SCALAR, spu_add, si_ah)
__SPU_WORDS(__SPU_BINARY,       spu_add, si_a)
__SPU_WORDS(__SPU_WITH_SCALAR,  spu_add, si_a)
__SPU_FLOATS(__SPU_BINARY,      spu_add, si_fa, si_dfa)
__SPU_WORDS(__SPU_TERNARY,      spu_addx, si_addx)
__SPU_WORDS(__SPU_BINARY,       spu_genc, si_cg)
__SPU_WORDS(__SPU_TERNARY,      spu_gencx, si_cgx)

/* The integer instructions subtract their first operand from their second. */
#define __SPU_SUBTRACT(T, op) \
    __SPU_OVERLOAD T spu_sub(T __a, T __b) { return (T)op((qword)__b, (qword)__a); } \
    __SPU_OVERLOAD T spu_sub(int __a, T __b) { return (T)op((qword)__b, (qword)(T)__a); }
#define __SPU_BORROW(T, name, op) \
    __SPU_OVERLOAD T name(T __a, T __b) { return (T)op((qword)__b, (qword)__a); }
#define __SPU_WITH_BORROW(T, name, op) \
    __SPU_OVERLOAD T name(T __a, T __b, T __c) { return (T)op((qword)__b, (qword)__a, (qword)__c); }

__SPU_HALVES(__SPU_SUBTRACT,   si_sfh)
__SPU_WORDS(__SPU_SUBTRACT,    si_sf)
__SPU_FLOATS(__SPU_BINARY,     spu_sub, si_fs, si_dfs)
__SPU_WORDS(__SPU_WITH_BORROW, spu_subx, si_sfx)
__SPU_WORDS(__SPU_BORROW,      spu_genb, si_bg)
__SPU_WORDS(__SPU_WITH_BORROW, spu_genbx, si_bgx)

__SPU_FLOATS(__SPU_BINARY,  spu_mul, si_fm, si_dfm)
__SPU_FLOATS(__SPU_TERNARY, spu_madd, si_fma, si_dfma)
__SPU_FLOATS(__SPU_TERNARY, spu_msub, si_fms, si_dfms)
__SPU_FLOATS(__SPU_TERNARY, spu_nmsub, si_fnms, si_dfnms)
__SPU_TERNARY(vec_double2,  spu_nmadd, si_dfnma)

__SPU_OP2(vec_short8,  vec_short8,  vec_int4,  spu_mulh, si_mpyh)
__SPU_OP2(vec_short8,  vec_short8,  vec_int4,  spu_mulsr, si_mpys)
__SPU_OP2(vec_short8,  vec_short8,  vec_int4,  spu_mule, si_mpyhh)
__SPU_OP2(vec_ushort8, vec_ushort8, vec_uint4, spu_mule, si_mpyhhu)
__SPU_OP2(vec_short8,  vec_short8,  vec_int4,  spu_mulo, si_mpy)
__SPU_OP2(vec_ushort8, vec_ushort8, vec_uint4, spu_mulo, si_mpyu)
__SPU_OP_SCALAR(vec_short8,  vec_int4, vec_int4,  spu_mulo, si_mpy)
__SPU_OP_SCALAR(vec_ushort8, vec_int4, vec_uint4, spu_mulo, si_mpyu)
__SPU_OP3(vec_short8,  vec_short8,  vec_int4,  vec_int4,  spu_madd, si_mpya)
__SPU_OP3(vec_short8,  vec_short8,  vec_int4,  vec_int4,  spu_mhhadd, si_mpyhha)
__SPU_OP3(vec_ushort8, vec_ushort8, vec_uint4, vec_uint4, spu_mhhadd, si_mpyhhau)

__SPU_BINARY(vec_uchar16, spu_absd, si_absdb)
__SPU_BINARY(vec_uchar16, spu_avg, si_avgb)
__SPU_OP2(vec_uchar16, vec_uchar16, vec_ushort8, spu_sumb, si_sumb)

/* clang-format on */

__SPU_INLINE vec_float4 spu_re(vec_float4 __a) { return (vec_float4)si_fi((qword)__a, si_frest((qword)__a)); }
__SPU_INLINE vec_float4 spu_rsqrte(vec_float4 __a) { return (vec_float4)si_fi((qword)__a, si_frsqest((qword)__a)); }
