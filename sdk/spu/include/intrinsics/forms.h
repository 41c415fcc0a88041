/* The macros that the generic intrinsics are written in.
 *
 * GCC chose an overload by its vector arguments alone. Clang weighs every argument, and also converts between vector
 * types, so (vec_uint4, unsigned) and (vec_int4, int) would tie for spu_add(unsigned_vector, 1). All overloads of a
 * name therefore take the same scalar types, and convert to the element type themselves.
 *
 * Casting a scalar to a vector type copies it into every element. */

#define __SPU_INLINE static __inline__ __attribute__((__always_inline__, __nodebug__))
#define __SPU_OVERLOAD static __inline__ __attribute__((__always_inline__, __nodebug__, __overloadable__))

/* clang-format off */

/* Each of these calls F(type, ...) for some vector types. */
#define __SPU_BYTES(F, ...)  F(vec_uchar16, __VA_ARGS__) F(vec_char16, __VA_ARGS__)
#define __SPU_HALVES(F, ...) F(vec_ushort8, __VA_ARGS__) F(vec_short8, __VA_ARGS__)
#define __SPU_WORDS(F, ...)  F(vec_uint4, __VA_ARGS__) F(vec_int4, __VA_ARGS__)
#define __SPU_NARROW(F, ...) __SPU_BYTES(F, __VA_ARGS__) __SPU_HALVES(F, __VA_ARGS__) __SPU_WORDS(F, __VA_ARGS__)
#define __SPU_ALL(F, ...)    __SPU_NARROW(F, __VA_ARGS__) F(vec_ullong2, __VA_ARGS__) F(vec_llong2, __VA_ARGS__) \
                             F(vec_float4, __VA_ARGS__) F(vec_double2, __VA_ARGS__)

/* One instruction, on vectors of types A, B and C, giving an R. */
#define __SPU_OP1(A, R, name, op) \
    __SPU_OVERLOAD R name(A __a) { return (R)op((qword)__a); }
#define __SPU_OP2(A, B, R, name, op) \
    __SPU_OVERLOAD R name(A __a, B __b) { return (R)op((qword)__a, (qword)__b); }
#define __SPU_OP3(A, B, C, R, name, op) \
    __SPU_OVERLOAD R name(A __a, B __b, C __c) { return (R)op((qword)__a, (qword)__b, (qword)__c); }
/* The second operand is a scalar, which fills a B. */
#define __SPU_OP_SCALAR(A, B, R, name, op) \
    __SPU_OVERLOAD R name(A __a, int __b) { return (R)op((qword)__a, (qword)(B)__b); }

/* The same, where there is only one type. */
#define __SPU_BINARY(T, name, op)      __SPU_OP2(T, T, T, name, op)
#define __SPU_TERNARY(T, name, op)     __SPU_OP3(T, T, T, T, name, op)
#define __SPU_WITH_SCALAR(T, name, op) __SPU_OP_SCALAR(T, T, T, name, op)

/* clang-format on */
