/* Between scalars and vectors. An index is taken modulo the number of elements. */

/* clang-format off */

#define __SPU_ELEMENT(vector, index) vector[index & (sizeof vector / sizeof vector[0] - 1)]

/* spu_promote leaves the other elements undefined, which is what makes it free for the preferred slot. */
#define __SPU_FROM_SCALAR(T, S) \
    __SPU_OVERLOAD T spu_splats(S __s) { return (T)__s; } \
    __SPU_OVERLOAD T spu_promote(S __s, int __i) { \
        T __v __attribute__((__uninitialized__)); \
        __SPU_ELEMENT(__v, __i) = __s; \
        return __v; \
    }

#define __SPU_INSERT(T, S) \
    __SPU_OVERLOAD T spu_insert(S __s, T __v, int __i) { __SPU_ELEMENT(__v, __i) = __s; return __v; }

#define __SPU_ELEMENTS(T, S) \
    __SPU_FROM_SCALAR(T, S) \
    __SPU_OVERLOAD S spu_extract(T __v, int __i) { return __SPU_ELEMENT(__v, __i); } \
    __SPU_INSERT(T, int)       __SPU_INSERT(T, unsigned) \
    __SPU_INSERT(T, long)      __SPU_INSERT(T, unsigned long) \
    __SPU_INSERT(T, long long) __SPU_INSERT(T, unsigned long long) \
    __SPU_INSERT(T, float)     __SPU_INSERT(T, double) __SPU_INSERT(T, long double)

__SPU_ELEMENTS(vec_uchar16, unsigned char)
__SPU_ELEMENTS(vec_char16,  signed char)
__SPU_ELEMENTS(vec_ushort8, unsigned short)
__SPU_ELEMENTS(vec_short8,  short)
__SPU_ELEMENTS(vec_uint4,   unsigned)
__SPU_ELEMENTS(vec_int4,    int)
__SPU_ELEMENTS(vec_ullong2, unsigned long long)
__SPU_ELEMENTS(vec_llong2,  long long)
__SPU_ELEMENTS(vec_float4,  float)
__SPU_ELEMENTS(vec_double2, double)

__SPU_FROM_SCALAR(vec_uchar16, char)
__SPU_FROM_SCALAR(vec_uint4,   unsigned long)
__SPU_FROM_SCALAR(vec_int4,    long)
__SPU_FROM_SCALAR(vec_double2, long double)

#define __SPU_INSERT_POINTER(T, S) \
    __SPU_OVERLOAD T spu_insert(const volatile void* __p, T __v, int __i) { return spu_insert((S)__p, __v, __i); }
__SPU_WORDS(__SPU_INSERT_POINTER, unsigned)

/* The casts between a scalar and the preferred slot of a quadword. */
#define __SPU_CASTS(to, from, S, T, slot) \
    __SPU_INLINE S to(qword __q) { return ((T)__q)[slot]; } \
    __SPU_INLINE qword from(S __s) { return (qword)spu_promote(__s, slot); }

__SPU_CASTS(si_to_char,   si_from_char,   signed char,        vec_char16,  3)
__SPU_CASTS(si_to_uchar,  si_from_uchar,  unsigned char,      vec_uchar16, 3)
__SPU_CASTS(si_to_short,  si_from_short,  short,              vec_short8,  1)
__SPU_CASTS(si_to_ushort, si_from_ushort, unsigned short,     vec_ushort8, 1)
__SPU_CASTS(si_to_int,    si_from_int,    int,                vec_int4,    0)
__SPU_CASTS(si_to_uint,   si_from_uint,   unsigned,           vec_uint4,   0)
__SPU_CASTS(si_to_llong,  si_from_llong,  long long,          vec_llong2,  0)
__SPU_CASTS(si_to_ullong, si_from_ullong, unsigned long long, vec_ullong2, 0)
__SPU_CASTS(si_to_float,  si_from_float,  float,              vec_float4,  0)
__SPU_CASTS(si_to_double, si_from_double, double,             vec_double2, 0)

/* clang-format on */

__SPU_INLINE void* si_to_ptr(qword __q) { return (void*)si_to_uint(__q); }
__SPU_INLINE qword si_from_ptr(const volatile void* __p) { return si_from_uint((unsigned)__p); }
