#include <cellar/offload/whole_file.h>

#include "offload/text.h"

#include <cellar/error.h>

#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <utility>

namespace cellar::offload {

WholeFile::WholeFile(std::string path) : path_(std::move(path)) {
    struct stat old{};
    const bool exists = stat(path_.c_str(), &old) == 0;
    if (path_.empty() || path_.starts_with("/dev/std") || (exists && !S_ISREG(old.st_mode))) {
        file_ = std::fopen(path_.c_str(), "ae");
    } else {
        // A link stays a link.
        if (char target[PATH_MAX]; exists && realpath(path_.c_str(), target))
            path_ = target;
        for (int attempt = 0; !file_ && (attempt == 0 || errno == EEXIST); ++attempt) {
            draft_ = detail::text(path_, ".", getpid() + attempt, ".part");
            file_ = std::fopen(draft_.c_str(), "wxe");
        }
        if (file_ && exists)
            fchmod(fileno(file_), old.st_mode & ACCESSPERMS);
    }
    if (!file_)
        refuse();
}

WholeFile::~WholeFile() {
    if (file_)
        std::fclose(file_);
    if (!draft_.empty())
        unlink(draft_.c_str());
}

void WholeFile::refuse() const { throw Error(detail::text("cannot write ", path_, ": ", std::strerror(errno))); }

void WholeFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        refuse();
}

void WholeFile::commit() {
    if (std::fflush(file_) != 0 || (!draft_.empty() && fsync(fileno(file_)) != 0) ||
        std::fclose(std::exchange(file_, nullptr)) != 0)
        refuse();
    if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0)
        refuse();
    draft_.clear();
}

} // namespace cellar::offload
