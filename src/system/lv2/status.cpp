#include "system/lv2/status.h"

#include <algorithm>
#include <array>

namespace cellar::lv2 {

u32 code_of(Status status) {
    // In lv2's order. A zero stands for an error that Cellar never gives.
    static constexpr auto errors = std::to_array<int>(
        {EAGAIN,    EINVAL,       ENOSYS, ENOMEM,    ESRCH,   ENOENT,  ENOEXEC,  EDEADLK, EPERM,     EBUSY,
         ETIMEDOUT, EABORT,       EFAULT, ECHILD,    ESTAT,   EALIGN,  0,        EISDIR,  ECANCELED, EEXIST,
         EISCONN,   ENOTCONN,     0,      0,         0,       0,       EDOM,     ERANGE,  EILSEQ,    0,
         EINTR,     EFBIG,        EMLINK, ENFILE,    ENOSPC,  ENOTTY,  EPIPE,    EROFS,   ESPIPE,    E2BIG,
         EACCES,    EBADF,        EIO,    EMFILE,    ENODEV,  ENOTDIR, ENXIO,    EXDEV,   EBADMSG,   EINPROGRESS,
         EMSGSIZE,  ENAMETOOLONG, ENOLCK, ENOTEMPTY, ENOTSUP, 0,       EOVERFLOW});
    constexpr u32 first = 0x80010001;
    if (status.code == 0)
        return 0;
    const auto* found = std::ranges::find(errors, status.code);
    return found == errors.end() ? code_of({EIO}) : first + static_cast<u32>(found - errors.begin());
}

} // namespace cellar::lv2
