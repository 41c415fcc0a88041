#include "errors.h"

#include <sys/lv2errno.h>

s32 lv2error(s32 code) {
#define TRANSLATE(name, number)                                                                                        \
    case LV2_##name:                                                                                                   \
        return name;
    switch (code) { LV2_ERRORS(TRANSLATE) }
    return code ? EINVAL : 0;
}

s32 lv2errno(s32 code) {
    if (code >= 0)
        return code;
    errno = lv2error(code);
    return -1;
}
