// Serves one SPE's assisted calls on behalf of the thread that runs it.
#pragma once

#include "system/libspe/shared_files.h"

#include <cellar/spe.h>

namespace cellar::libspe {

class Assistant {
public:
    explicit Assistant(Spe& spe) : spe_(spe) {}

    /// Begins, or with `answered` goes on with, the call whose word is at that offset. Returns 1 after writing an
    /// errand for the guest to run, and 0 when the call is over or the thread waits.
    i64 serve(os::Thread& thread, u32 stop_code, u32 offset, u64 errand, bool answered);

private:
    void attempt(u32 stop_code, u32 word);
    void send(const os::Thread& thread, u64 errand);
    void receive(const os::Thread& thread, u64 errand);

    Spe& spe_;
    Errands errands_;
    SharedFiles files_{errands_};
    bool served_ = false;
    /// Whether the guest has the first errand.
    bool sent_ = false;
};

} // namespace cellar::libspe
