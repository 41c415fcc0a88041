// An SPE's side of the demo: takes rows from a shared counter until none is left, and sends each back by DMA.
#include "paint.h"

#include <libsync.h>
#include <spu_mfcio.h>
#include <stddef.h>

int main(unsigned long long id, unsigned long long job) {
    static struct Cell cells[columns] __attribute__((aligned(128)));
    (void)id;
    mfc_write_tag_mask(1);
    for (int row = 0; (row = atomic_inc_return(job + offsetof(struct Job, next_row))) < row_count;) {
        paint_row(cells, row);
        mfc_put(cells, job + offsetof(struct Job, picture) + row * sizeof cells, sizeof cells, 0, 0, 0);
        mfc_read_tag_status_all();
    }
    return 0;
}
