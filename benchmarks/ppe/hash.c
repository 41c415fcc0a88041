// Integers in tight loops: a table-driven CRC and a 64-bit multiplicative hash.
#include "common.h"

enum { size = 1 << 16 };

static unsigned work(void) {
    static unsigned char text[size];
    static unsigned table[256];
    for (unsigned n = 0; n < 256; ++n) {
        table[n] = n;
        for (int bit = 0; bit < 8; ++bit)
            table[n] = table[n] >> 1 ^ (table[n] & 1 ? 0xedb88320 : 0);
    }
    for (int n = 0; n < size; ++n)
        text[n] = random_word();
    unsigned crc = ~0U;
    unsigned long long hash = 1;
    for (int pass = 0; pass < 200; ++pass)
        for (int n = 0; n < size; ++n) {
            crc = table[(crc ^ text[n]) & 255] ^ crc >> 8;
            hash = (hash ^ text[n]) * 0x100000001b3;
        }
    return crc ^ hash >> 32;
}
