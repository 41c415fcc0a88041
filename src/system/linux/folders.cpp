#include "system/linux/folders.h"

#include "machine/fault.h"
#include "system/linux/kernel.h"
#include "system/printable.h"

#include <fcntl.h>

namespace cellar::os {
namespace {

namespace fs = std::filesystem;

/// The rest of a path that starts with that folder.
std::optional<fs::path> below(const fs::path& folder, const fs::path& path) {
    auto [wanted, rest] = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
    if (wanted != folder.end())
        return std::nullopt;
    fs::path relative;
    for (; rest != path.end(); ++rest)
        relative /= *rest;
    return relative;
}

/// The C library looks in these by itself, and does without.
bool is_systems_own(const fs::path& path) {
    return std::ranges::any_of(std::array{"/etc", "/proc", "/sys", "/usr"},
                               [&](const char* folder) { return below(folder, path).has_value(); });
}

} // namespace

void Folders::add(Map& map, const std::string& text) {
    const std::size_t equals = text.find('=');
    const fs::path name = (fs::path("/") / text.substr(0, equals) / "").lexically_normal().parent_path();
    if (equals == text.npos || !name.has_relative_path())
        machine::refuse("'{}' does not map a folder; write it as /dev_hdd0=FOLDER", text);
    const fs::path folder = text.substr(equals + 1);
    if (std::error_code ignored; !is_directory(folder, ignored))
        machine::refuse("cannot map {} to '{}', which is not a folder; make it first", name.native(), folder.native());
    map[name] = canonical(folder);
}

Folders::Folders(Process& process) : process_(process), map_(process.launch.folders) {
    map_.try_emplace(home, process.kernel->executable.parent_path());
    fs::current_path(map_[home]);
}

std::string Folders::resolve(int folder, const std::string& path) const {
    if (path.empty())
        return path;
    const fs::path asked = fs::path(path).lexically_normal();
    std::error_code error;
    fs::path host = asked;
    if (asked.is_relative())
        host =
            fs::read_symlink(folder == AT_FDCWD ? "/proc/self/cwd" : fmt::format("/proc/self/fd/{}", folder), error) /
            asked;
    if (error)
        throw Failure{EBADF};
    // The longest name that fits comes last.
    for (const auto& [name, mapped] : map_)
        if (const std::optional<fs::path> rest = below(name, asked))
            host = mapped / *rest;

    const fs::path real = weakly_canonical(host, error);
    if (error)
        throw Failure{error.value()};
    // A link that is left leads to nothing yet, and creating that could reach anywhere.
    if (name_of(real) && !is_symlink(real, error))
        return host;
    if (!is_systems_own(asked))
        process_.warn(fmt::format("{} leads outside the folders that are mapped to the program, so it is not found. "
                                  "Map one, as with --map /dev_hdd0=FOLDER",
                                  system::printable(path)));
    throw Failure{ENOENT};
}

std::optional<fs::path> Folders::name_of(const fs::path& host) const {
    std::optional<fs::path> best;
    std::size_t longest = 0;
    for (const auto& [name, mapped] : map_) {
        if (const std::optional<fs::path> rest = below(mapped, host); rest && mapped.native().size() > longest) {
            best = rest->empty() ? name : name / *rest;
            longest = mapped.native().size();
        }
    }
    return best;
}

std::string Folders::program() const {
    const fs::path& file = process_.kernel->executable;
    return name_of(file).value_or(home / file.filename());
}

} // namespace cellar::os
