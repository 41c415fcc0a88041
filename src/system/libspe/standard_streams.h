// An SPE's stdin, stdout and stderr, which are the FILEs of the PPE program, buffers and all.
#pragma once

#include "system/libspe/errand.h"
#include "system/open_file.h"

#include <memory>

namespace cellar::libspe {

/// Turns output into errands. Its host stream holds only the flags.
class StandardStream : public system::OpenFile {
public:
    StandardStream(unsigned number, Errands& errands)
        : StandardStream(number, errands, fopencookie(nullptr, "w", {})) {}
    ~StandardStream() override { std::fclose(host_); }

    void put(std::string_view bytes) override;
    void flush() override { errands_.push_back({libspe_task_flush, {number_}}); }
    void set_buffering(int mode) override {
        errands_.push_back({libspe_task_set_buffering, {number_, static_cast<u64>(mode)}});
    }

protected:
    StandardStream(unsigned number, Errands& errands, std::FILE* host);

    const unsigned number_;
    Errands& errands_;
    std::FILE* const host_;
};

/// Only a call itself knows how much input it needs. So it is tried on what has been fetched, and if it reaches the end
/// of that, is tried again with more. What it leaves goes back to the PPE's stream.
class StandardInput final : public StandardStream {
public:
    explicit StandardInput(Errands& errands) : StandardStream(0, errands, fopencookie(this, "r", {.read = supply})) {}

    /// After each try: whether it stands.
    bool settle();

private:
    static ssize_t supply(void* self, char* into, std::size_t most);
    void fetch_more();

    std::string fetched_;
    std::size_t position_ = 0;
    /// Whether the PPE's stream has no more, and whether the call has asked for more than was fetched.
    bool ended_ = false;
    bool starved_ = false;
};

} // namespace cellar::libspe
