// A short job: exits with the sum of a KiB of words.
#include <spu_mfcio.h>
#include <sys/spu_thread.h>

enum { vectors = 64 };
static vec_uint4 block[vectors];

int main(unsigned long long address) {
    mfc_get(block, address, sizeof block, 0, 0, 0);
    mfc_write_tag_mask(1);
    mfc_read_tag_status_all();
    vec_uint4 sum = {0};
    for (int n = 0; n < vectors; ++n)
        sum += block[n];
    spu_thread_exit(sum[0] + sum[1] + sum[2] + sum[3]);
}
