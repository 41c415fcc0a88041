/* GCC kept the intrinsics here, and some programs include it by name. */
#include <spu_intrinsics.h>
