#include <libmisc.h>

#ifdef __SPU__
#include <spu_mfcio.h>
#include <string.h>

enum { tag = 31, buffer_size = 1024 };

// The two ends of a transfer must be aligned alike, so the bytes pass through a buffer.
static void copy(char* local, uint64_t remote, size_t size, unsigned command) {
    char buffer[buffer_size + 16] __attribute__((aligned(16)));
    const unsigned mask = mfc_read_tag_mask();
    mfc_write_tag_mask(1U << tag);
    for (size_t piece = 0; size > 0; local += piece, remote += piece, size -= piece) {
        piece = remote % 16 || size < 16 ? 8 : size < buffer_size ? size & ~15U : buffer_size;
        while (piece < 16 && (piece > size || remote % piece))
            piece /= 2;
        char* staged = buffer + remote % 16;
        if (command == MFC_PUT_CMD)
            memcpy(staged, local, piece);
        spu_mfcdma64(staged, mfc_ea2h(remote), mfc_ea2l(remote), piece, tag, command);
        mfc_read_tag_status_all();
        if (command == MFC_GET_CMD)
            memcpy(local, staged, piece);
    }
    mfc_write_tag_mask(mask);
}

size_t copy_to_ls(uint32_t to, uint64_t from, size_t size) {
    copy((char*)to, from, size, MFC_GET_CMD);
    return size;
}

size_t copy_from_ls(uint64_t to, uint32_t from, size_t size) {
    copy((char*)from, to, size, MFC_PUT_CMD);
    return size;
}
#endif
