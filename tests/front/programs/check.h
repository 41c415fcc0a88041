/* A program passes if it prints nothing and returns 0. */
#include <stdio.h>
#include <string.h>

#define CHECK(...) ((__VA_ARGS__) ? 0 : printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__))
#define SAME_BYTES(pointer, object) (memcmp(pointer, &(object), sizeof(object)) == 0)
#define APART __attribute__((noinline))
