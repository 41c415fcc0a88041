// The files of a lone SPU program. Its descriptors, working folder and umask are its own, so that it cannot disturb the
// process that runs it.
#pragma once

#include "system/files.h"

#include <cellar/console.h>

#include <array>
#include <utility>

namespace cellar::system {

class OwnFiles final : public Files {
public:
    explicit OwnFiles(const ConsoleOptions& options);

    /// Standard output, whatever the guest has done to its descriptors.
    OpenFile& console() { return *standard_[1]; }

    OpenFile& file(std::uint32_t descriptor) override { return *descriptors_[descriptor]; }
    std::uint32_t add(File file) override { return descriptors_.add(std::move(file)); }
    std::uint32_t duplicate(std::uint32_t descriptor, std::optional<std::uint32_t> as) override;
    void close(std::uint32_t descriptor) override { checked(descriptors_.remove(descriptor)->flush_output()); }

    OpenFile& stream(std::uint32_t handle) override { return file(streams_[handle]); }
    std::uint32_t descriptor_of(std::uint32_t handle) override { return streams_[handle]; }
    std::uint32_t add_stream(File file) override;
    void replace_stream(std::uint32_t handle, File file) override {
        descriptors_.set(streams_[handle], std::move(file));
    }
    void close_stream(std::uint32_t handle) override { close(streams_.remove(handle)); }
    void flush() override;
    void synchronise() override;

    std::filesystem::path resolve(const std::string& path) const override;
    void change_folder(const std::filesystem::path& path) override;
    void change_folder(OpenFile& folder) override { change_folder(folder.path()); }
    mode_t set_umask(mode_t mask) override { return std::exchange(umask_, mask); }
    mode_t masked(mode_t mode) const override { return mode & ~umask_; }
    void sleep(timespec time) override;
    File open(const std::string& path, int flags, mode_t mode) override;

private:
    Handles<File> descriptors_{0};
    /// A FILE handle stands for a descriptor, so that dup2 redirects it.
    Handles<std::uint32_t> streams_{in};
    std::array<File, 3> standard_;
    bool allowed_;
    std::filesystem::path folder_ = ".";
    /// Applies on top of the host's.
    mode_t umask_ = 022;
};

} // namespace cellar::system
