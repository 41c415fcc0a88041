#include "api/handles.h"

#include <cstdlib>
#include <cstring>

const char* cellar_version() { return CELLAR_VERSION; }

namespace cellar::api {

static_assert(CELLAR_LOCAL_STORE_SIZE == local_store_size && CELLAR_WINDOW_SIZE == spe_window::size);
static_assert(CELLAR_EXITED == int(Stop::Reason::exited) && CELLAR_SIGNALLED == int(Stop::Reason::signalled) &&
              CELLAR_FAULTED == int(Stop::Reason::faulted) && CELLAR_WAITING == int(Stop::Reason::waiting) &&
              CELLAR_PAUSED == int(Stop::Reason::paused));

cellar_status report(cellar_error* error) noexcept {
    const auto fail = [&](cellar_status status, const char* message, int exit_status = refused_status) {
        if (error) {
            error->exit_status = exit_status;
            std::snprintf(error->message, sizeof error->message, "%s", message);
        }
        return status;
    };
    try {
        throw;
    } catch (const Error& failure) {
        return fail(failure.exit_status() == refused_status ? CELLAR_REFUSED : CELLAR_FAULT, failure.what(),
                    failure.exit_status());
    } catch (const std::bad_alloc&) {
        return fail(CELLAR_NO_MEMORY, "the host is out of memory");
    } catch (const std::exception& failure) {
        return fail(CELLAR_REFUSED, failure.what());
    } catch (...) {
        return fail(CELLAR_REFUSED, "a hook threw an exception");
    }
}

void* copy_out(const void* data, std::size_t size) {
    void* copy = std::malloc(size);
    if (!copy)
        throw std::bad_alloc();
    return std::memcpy(copy, data, size);
}

} // namespace cellar::api
