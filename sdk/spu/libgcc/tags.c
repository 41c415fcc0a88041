// The tag manager of <spu_mfcio.h>.
#include <spu_mfcio.h>

/// Word 0 has a bit for each free tag, with tag 0 on the left.
vec_uint4 __mfc_tag_table = {~0U, ~0U, ~0U, ~0U};

/// The bits of a run of tags, or none if there is no such run.
static unsigned run_of(unsigned first, unsigned count) {
    return first < 32 && count - 1 < 32 - first ? ~0U << (32 - count) >> first : 0;
}

unsigned __mfc_multi_tag_reserve(unsigned count) {
    unsigned run;
    for (unsigned first = 0; (run = run_of(first, count)); ++first) {
        if ((__mfc_tag_table[0] & run) == run) {
            __mfc_tag_table &= ~run;
            return first;
        }
    }
    return MFC_TAG_INVALID;
}

unsigned __mfc_multi_tag_release(unsigned first, unsigned count) {
    const unsigned run = run_of(first, count);
    if (!run || (__mfc_tag_table[0] & run))
        return MFC_TAG_INVALID;
    __mfc_tag_table |= run;
    return MFC_TAG_VALID;
}

unsigned __mfc_tag_reserve(void) { return __mfc_multi_tag_reserve(1); }
unsigned __mfc_tag_release(unsigned tag) { return __mfc_multi_tag_release(tag, 1); }
