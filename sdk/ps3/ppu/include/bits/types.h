/* On a console nearly every header of the C library brings stdint.h, and programs count on that. All of glibc's bring
   this file. */
#include_next <bits/types.h>

#include <stdint.h>
