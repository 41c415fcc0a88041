// The parts that spus.c asks spu/parts.c to play, and the memory that they share.
#pragma once

#include <stdint.h>

enum Part { arguments, printing, events, transfers, atomics, neighbours, wrong_signal, wrong_dma };
enum { large_size = 40000 + 15, increments = 100, event_port = 5, queue_number = 9 };

typedef struct __attribute__((aligned(128))) {
    uint32_t count, swapped;
    uint64_t wide;
    uint16_t half;
    uint8_t from[large_size] __attribute__((aligned(16))), to[large_size] __attribute__((aligned(16)));
    uint8_t gathered[32] __attribute__((aligned(16)));
} Shared;
