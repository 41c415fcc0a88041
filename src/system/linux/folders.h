// A PS3 program's view of files: a few of the host's folders, each under a name such as /dev_hdd0, and nothing else.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

namespace cellar::os {

class Process;

class Folders {
public:
    /// The host's folder for each of the guest's.
    using Map = std::map<std::filesystem::path, std::filesystem::path>;
    static constexpr const char* home = "/app_home";

    /// Adds "/NAME=FOLDER". Throws Error.
    static void add(Map& map, const std::string& text);

    /// Unless it is given, `home` is the program's folder. It becomes the working folder.
    explicit Folders(Process& process);

    /// The host's name for a path, which if relative starts at the descriptor `folder`. The host's own name for a
    /// mapped file is good too. Throws Failure, and tells the user why, if it leads anywhere else.
    std::string resolve(int folder, const std::string& path) const;
    /// The guest's name for a canonical path of the host's.
    std::optional<std::filesystem::path> name_of(const std::filesystem::path& host) const;
    const Map& map() const { return map_; }
    /// The guest's name for the running program.
    std::string program() const;

private:
    Process& process_;
    Map map_;
};

} // namespace cellar::os
