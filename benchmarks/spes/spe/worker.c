#include "job.h"

#include <spu_mfcio.h>

static struct job job;
static volatile unsigned line[32] __attribute__((aligned(128)));

static unsigned arrivals(void) {
    mfc_getllar(line, job.barrier, 0, 0);
    mfc_read_atomic_status();
    return line[0];
}

static void meet(unsigned round) {
    do {
        line[0] = arrivals() + 1;
        mfc_putllc(line, job.barrier, 0, 0);
    } while (mfc_read_atomic_status() & MFC_PUTLLC_STATUS);
    while (arrivals() < round * job.parties) {
    }
}

int main(unsigned long long id, unsigned long long argp) {
    mfc_get(&job, argp, sizeof job, 0, 0, 0);
    mfc_write_tag_mask(1);
    mfc_read_tag_status_all();
    for (unsigned word; job.rounds == 0 && (word = spu_read_in_mbox());)
        spu_write_out_mbox(word + 1);

    vec_uint4 state = spu_splats((unsigned)id);
    for (unsigned round = 1; round <= job.rounds; ++round) {
        for (unsigned step = 0; step < job.steps; ++step)
            state = spu_add(spu_xor(state, spu_rl(state, 7)), step);
        meet(round);
    }
    spu_write_out_mbox(spu_extract(state, 0));
    return 0;
}
