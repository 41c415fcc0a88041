// The files of an SPE in a PPE program. Its descriptors, working folder and umask are the process's.
#pragma once

#include "system/files.h"
#include "system/libspe/standard_streams.h"
#include "system/linux/thread.h"

namespace cellar::libspe {

/// Thrown by a call that cannot be served yet, before it has had any effect.
struct Postponed {
    os::Wait wait;
};

class SharedFiles final : public system::Files {
public:
    explicit SharedFiles(Errands& errands);

    /// The one that serves the call.
    os::Thread* thread = nullptr;
    const std::shared_ptr<StandardInput> input;

    system::OpenFile& file(u32 descriptor) override;
    system::OpenFile& source(u32 descriptor) override;
    u32 add(File file) override { return file->release(); }
    u32 duplicate(u32 descriptor, std::optional<u32> as) override;
    void close(u32 descriptor) override;

    system::OpenFile& stream(u32 handle) override { return *streams_[handle]; }
    u32 descriptor_of(u32 handle) override;
    u32 add_stream(File file) override { return streams_.add(std::move(file)); }
    void replace_stream(u32 handle, File file) override { streams_[handle] = std::move(file); }
    void close_stream(u32 handle) override { streams_.remove(handle)->flush(); }
    void flush() override;
    void synchronise() override;

    std::filesystem::path resolve(const std::string& path) const override;
    void change_folder(const std::filesystem::path& path) override;
    void change_folder(system::OpenFile& folder) override;
    mode_t set_umask(mode_t mask) override;
    mode_t masked(mode_t mode) const override { return mode; }
    void sleep(timespec time) override;

private:
    Errands& errands_;
    system::Handles<File> streams_{in};
    std::optional<system::OpenFile> borrowed_;
    /// The end of a sleep that has begun.
    std::optional<i64> wake_at_;
};

} // namespace cellar::libspe
