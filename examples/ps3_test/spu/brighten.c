// Adds to each byte, stopping at 255. One block is in transit while the other is worked on.
#include "../job.h"

#include <dma/spu_dma.h>
#include <sys/spu_thread.h>

static vec_uchar16 buffers[2][block_size / 16] __attribute__((aligned(128)));

static vec_uchar16 brighten(vec_uchar16 pixels, unsigned char amount) {
    const vec_uchar16 overflows = spu_cmpgt(pixels, (unsigned char)(255 - amount));
    return spu_or(pixels + spu_splats(amount), overflows);
}

int main(uint64_t pixels, uint64_t blocks, uint64_t amount) {
    // Each buffer has a tag of its own, so that waiting for one does not wait for the other.
    spu_dma_get(buffers[0], pixels, block_size, 0, 0, 0);
    for (unsigned block = 0; block < blocks; ++block, pixels += block_size) {
        const unsigned now = block % 2, next = 1 - now;
        // The fence holds this back until the buffer's last contents have gone out.
        if (block + 1 < blocks)
            spu_dma_getf(buffers[next], pixels + block_size, block_size, next, 0, 0);
        spu_dma_wait_tag_status_all(1 << now);
        for (unsigned i = 0; i < block_size / 16; ++i)
            buffers[now][i] = brighten(buffers[now][i], amount);
        spu_dma_put(buffers[now], pixels, block_size, now, 0, 0);
    }
    spu_dma_wait_tag_status_all(3);
    spu_thread_exit(0);
    return 0;
}
