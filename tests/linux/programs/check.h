/* A program passes if it prints nothing and returns 0. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(...) ((__VA_ARGS__) ? 0 : dprintf(1, "%s:%d: %s (errno %d)\n", __FILE__, __LINE__, #__VA_ARGS__, errno))
#define FAILS(call, cause) CHECK((long)(call) == -1 && errno == (cause))
#define WILD ((void*)0x1230)
