// lv2's error codes, each with the errno of the same meaning.
#pragma once

// clang-format off
#define LV2_ERRORS(X) \
    X(EAGAIN, 0x01) X(EINVAL, 0x02) X(ENOSYS, 0x03) X(ENOMEM, 0x04) X(ESRCH, 0x05) X(ENOENT, 0x06) X(ENOEXEC, 0x07) \
    X(EDEADLK, 0x08) X(EPERM, 0x09) X(EBUSY, 0x0a) X(ETIMEDOUT, 0x0b) X(EFAULT, 0x0d) X(EISDIR, 0x12) \
    X(ECANCELED, 0x13) X(EEXIST, 0x14) X(EISCONN, 0x15) X(ENOTCONN, 0x16) X(EDOM, 0x1b) X(ERANGE, 0x1c) \
    X(EILSEQ, 0x1d) X(EINTR, 0x1f) X(EFBIG, 0x20) X(EMLINK, 0x21) X(ENFILE, 0x22) X(ENOSPC, 0x23) X(ENOTTY, 0x24) \
    X(EPIPE, 0x25) X(EROFS, 0x26) X(ESPIPE, 0x27) X(EACCES, 0x29) X(EBADF, 0x2a) X(EIO, 0x2b) X(EMFILE, 0x2c) \
    X(ENODEV, 0x2d) X(ENOTDIR, 0x2e) X(ENXIO, 0x2f) X(EXDEV, 0x30) X(EBADMSG, 0x31) X(EINPROGRESS, 0x32) \
    X(EMSGSIZE, 0x33) X(ENAMETOOLONG, 0x34) X(ENOLCK, 0x35) X(ENOTEMPTY, 0x36) X(ENOTSUP, 0x37) X(EOVERFLOW, 0x39)
// clang-format on

#define LV2_CODE(name, number) LV2_##name = (int)(0x80010000 | (number)),
enum { LV2_ERRORS(LV2_CODE) };
