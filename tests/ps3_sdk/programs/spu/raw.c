#include <spu_mfcio.h>

int main(void) {
    for (unsigned i = 1; i <= 3; ++i)
        spu_write_out_intr_mbox(i * spu_read_in_mbox());
    spu_write_out_mbox(0x1337baad);
    return 5;
}
