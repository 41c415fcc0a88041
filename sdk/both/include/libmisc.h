/* Aligned memory, clamps, random vectors and unaligned copies. Link with -lmisc. */
#ifndef _LIBMISC_H_
#define _LIBMISC_H_

#include <simdmath/_list.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An alignment is given as a power of two. Only free_align may free these. */
void* malloc_align(size_t __size, unsigned __log2_align);
void* calloc_align(size_t __count, size_t __size, unsigned __log2_align);
void* realloc_align(void* __block, size_t __size, unsigned __log2_align);
void free_align(void* __block);

float clamp(float __x, float __least, float __most);
float clamp_0_to_1(float __x);
float clamp_minus1_to_1(float __x);
__f4 clamp_v(__f4 __x, __f4 __least, __f4 __most);
__f4 clamp_0_to_1_v(__f4 __x);
__f4 clamp_minus1_to_1_v(__f4 __x);

__f4 max_float_v(__f4 __x, __f4 __y);
__f4 min_float_v(__f4 __x, __f4 __y);
__i4 max_int_v(__i4 __x, __i4 __y);
__i4 min_int_v(__i4 __x, __i4 __y);
/* Of the first three elements, or all four. */
float max_vec_float3(__f4 __x), max_vec_float4(__f4 __x), min_vec_float3(__f4 __x), min_vec_float4(__f4 __x);
int max_vec_int3(__i4 __x), max_vec_int4(__i4 __x), min_vec_int3(__i4 __x), min_vec_int4(__i4 __x);

void srand_v(__u4 __seed);
/* From 0 to RAND_MAX. */
__i4 rand_v(void);
float rand_0_to_1(void), rand_minus1_to_1(void);
__f4 rand_0_to_1_v(void), rand_minus1_to_1_v(void);

__vector unsigned char load_vec_unaligned(const void* __from);
void store_vec_unaligned(void* __to, __vector unsigned char __value);

#ifdef __SPU__
/* These take any addresses and size, use tag 31, wait, and return the size. */
size_t copy_to_ls(uint32_t __to, uint64_t __from, size_t __size);
size_t copy_from_ls(uint64_t __to, uint32_t __from, size_t __size);
#endif

#ifdef __cplusplus
}
#endif

#endif
