/* Shifts and rotates. The instructions that shift right take a negated count, and so do the spu_rlmask family; the
 * spu_sr family negate it for the caller. */

/* clang-format off */

#define __SPU_SHIFT(T, Counts, name, op, sign) \
    __SPU_OVERLOAD T name(T __a, Counts __n) { return (T)op((qword)__a, (qword)(sign __n)); } \
    __SPU_OVERLOAD T name(T __a, int __n) { return (T)op((qword)__a, (qword)(sign (Counts)__n)); }
#define __SPU_SHIFT_ELEMENTS(name, signedness, for_halves, for_words, sign) \
    __SPU_HALVES(__SPU_SHIFT, __vector signedness short, name, for_halves, sign) \
    __SPU_WORDS(__SPU_SHIFT, __vector signedness int, name, for_words, sign)

__SPU_SHIFT_ELEMENTS(spu_rl,      signed,   si_roth,   si_rot,   +)
__SPU_SHIFT_ELEMENTS(spu_rlmask,  signed,   si_rothm,  si_rotm,  +)
__SPU_SHIFT_ELEMENTS(spu_rlmaska, signed,   si_rotmah, si_rotma, +)
__SPU_SHIFT_ELEMENTS(spu_sl,      unsigned, si_shlh,   si_shl,   +)
__SPU_SHIFT_ELEMENTS(spu_sr,      unsigned, si_rothm,  si_rotm,  -)
__SPU_SHIFT_ELEMENTS(spu_sra,     unsigned, si_rotmah, si_rotma, -)

#define __SPU_SHIFT_QUADWORD(T, name, op, count) \
    __SPU_OVERLOAD T name(T __a, unsigned __n) { return (T)op((qword)__a, si_from_uint(count)); }

__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlqw,           si_rotqbi,    __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlqwbyte,       si_rotqby,    __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlqwbytebc,     si_rotqbybi,  __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlmaskqw,       si_rotqmbi,   __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlmaskqwbyte,   si_rotqmby,   __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_rlmaskqwbytebc, si_rotqmbybi, __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_slqw,           si_shlqbi,    __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_slqwbyte,       si_shlqby,    __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_slqwbytebc,     si_shlqbybi,  __n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_srqw,           si_rotqmbi,   -__n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_srqwbyte,       si_rotqmby,   -__n)
__SPU_ALL(__SPU_SHIFT_QUADWORD, spu_srqwbytebc,     si_rotqmbybi, 7 - __n)

/* clang-format on */
