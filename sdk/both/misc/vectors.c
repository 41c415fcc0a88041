#include <libmisc.h>
#include <simdmath/_basics.h>
#include <string.h>

__f4 max_float_v(__f4 x, __f4 y) { return _fmaxf4(x, y); }
__f4 min_float_v(__f4 x, __f4 y) { return _fminf4(x, y); }
__i4 max_int_v(__i4 x, __i4 y) { return (__i4)__simd_if(x > y, (__f4)x, (__f4)y); }
__i4 min_int_v(__i4 x, __i4 y) { return (__i4)__simd_if(x < y, (__f4)x, (__f4)y); }

#define ACROSS(which, type, V)                                                                                         \
    type which##_vec_##type##4(V x) {                                                                                  \
        x = which##_##type##_v(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));                                          \
        return which##_##type##_v(x, __builtin_shufflevector(x, x, 1, 0, 3, 2))[0];                                    \
    }                                                                                                                  \
    type which##_vec_##type##3(V x) { return which##_vec_##type##4(__builtin_shufflevector(x, x, 0, 1, 2, 2)); }
ACROSS(max, float, __f4)
ACROSS(min, float, __f4)
ACROSS(max, int, __i4)
ACROSS(min, int, __i4)

__f4 clamp_v(__f4 x, __f4 least, __f4 most) { return _fminf4(_fmaxf4(x, least), most); }
__f4 clamp_0_to_1_v(__f4 x) { return clamp_v(x, __simd_all(0), __simd_all(1)); }
__f4 clamp_minus1_to_1_v(__f4 x) { return clamp_v(x, __simd_all(-1), __simd_all(1)); }
float clamp(float x, float least, float most) { return x < least ? least : x > most ? most : x; }
float clamp_0_to_1(float x) { return clamp(x, 0, 1); }
float clamp_minus1_to_1(float x) { return clamp(x, -1, 1); }

__vector unsigned char load_vec_unaligned(const void* from) {
    __vector unsigned char value;
    memcpy(&value, from, sizeof value);
    return value;
}
void store_vec_unaligned(void* to, __vector unsigned char value) { memcpy(to, &value, sizeof value); }
