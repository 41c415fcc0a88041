/* Logic, masks, bit counts and shuffles. */

/* clang-format off */

__SPU_ALL(__SPU_BINARY, spu_and, si_and)
__SPU_ALL(__SPU_BINARY, spu_andc, si_andc)
__SPU_ALL(__SPU_BINARY, spu_eqv, si_eqv)
__SPU_ALL(__SPU_BINARY, spu_nand, si_nand)
__SPU_ALL(__SPU_BINARY, spu_nor, si_nor)
__SPU_ALL(__SPU_BINARY, spu_or, si_or)
__SPU_ALL(__SPU_BINARY, spu_orc, si_orc)
__SPU_ALL(__SPU_BINARY, spu_xor, si_xor)
__SPU_NARROW(__SPU_WITH_SCALAR, spu_and, si_and)
__SPU_NARROW(__SPU_WITH_SCALAR, spu_or, si_or)
__SPU_NARROW(__SPU_WITH_SCALAR, spu_xor, si_xor)
__SPU_OP1(vec_uint4, vec_uint4, spu_orx, si_orx)
__SPU_OP1(vec_int4,  vec_int4,  spu_orx, si_orx)

#define __SPU_PICK(T, Pattern, name, op) __SPU_OP3(T, T, Pattern, T, name, op)
__SPU_ALL(__SPU_PICK,    vec_uchar16, spu_shuffle, si_shufb)
__SPU_BYTES(__SPU_PICK,  vec_uchar16, spu_sel, si_selb)
__SPU_HALVES(__SPU_PICK, vec_ushort8, spu_sel, si_selb)
__SPU_WORDS(__SPU_PICK,  vec_uint4,   spu_sel, si_selb)
__SPU_PICK(vec_float4,   vec_uint4,   spu_sel, si_selb)
__SPU_PICK(vec_ullong2,  vec_ullong2, spu_sel, si_selb)
__SPU_PICK(vec_llong2,   vec_ullong2, spu_sel, si_selb)
__SPU_PICK(vec_double2,  vec_ullong2, spu_sel, si_selb)

__SPU_BYTES(__SPU_OP1,  vec_uchar16, spu_cntb, si_cntb)
__SPU_WORDS(__SPU_OP1,  vec_uint4,   spu_cntlz, si_clz)
__SPU_OP1(vec_float4,   vec_uint4,   spu_cntlz, si_clz)
__SPU_BYTES(__SPU_OP1,  vec_uint4,   spu_gather, si_gbb)
__SPU_HALVES(__SPU_OP1, vec_uint4,   spu_gather, si_gbh)
__SPU_WORDS(__SPU_OP1,  vec_uint4,   spu_gather, si_gb)
__SPU_OP1(vec_float4,   vec_uint4,   spu_gather, si_gb)

/* clang-format on */

__SPU_INLINE vec_uchar16 spu_maskb(unsigned __bits) { return (vec_uchar16)si_fsmb(si_from_uint(__bits)); }
__SPU_INLINE vec_ushort8 spu_maskh(unsigned __bits) { return (vec_ushort8)si_fsmh(si_from_uint(__bits)); }
__SPU_INLINE vec_uint4 spu_maskw(unsigned __bits) { return (vec_uint4)si_fsm(si_from_uint(__bits)); }
