// Each folder includes only the folders below it, as docs/architecture.md lays out.
#include "support/tools.h"

#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <set>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

const std::map<std::string, Names>& layers() {
    static const std::map<std::string, Names> uses{
        {"isa", {}},
        {"engine", {"isa"}},
        {"machine", {"engine"}},
        {"system", {"machine"}},
        {"compiler", {"isa"}},
        {"synth", {"system"}},
        {"trace", {}},
        {"inspect", {"machine", "trace"}},
        {"offload", {"trace"}},
        {"devices", {"offload", "system", "inspect"}},
        {"fft", {"offload"}},
        {"api", {"synth", "compiler", "devices", "fft", "cli"}},
        {"cli", {"api"}},
    };
    return uses;
}

/// A folder, what it may use, and what those may use.
Names reachable(const std::string& folder, Names found = {}) {
    if (found.insert(folder).second)
        for (const std::string& used : layers().at(folder))
            found = reachable(used, std::move(found));
    return found;
}

/// The first part of each included path that has several: "isa" for "isa/spu/table.h".
Names included_folders(const std::string& text) {
    static const std::regex directive(R"(#\s*include\s*["<]([^/">]+)/)");
    Names found;
    for (std::sregex_iterator match(text.begin(), text.end(), directive), end; match != end; ++match)
        found.insert((*match)[1]);
    return found;
}

/// What a file in `folder` includes but may not. Paths with ".." would hide a layer, so they count too.
Names trespasses(const std::string& folder, const std::string& text) {
    const Names allowed = reachable(folder);
    Names found = included_folders(text);
    std::erase_if(found, [&](const std::string& name) {
        return name != ".." && (!layers().contains(name) || allowed.contains(name));
    });
    return found;
}

std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            files.push_back(entry);
    EXPECT_FALSE(files.empty()) << folder;
    return files;
}

TEST(Layering, NoticesATrespass) {
    const std::string text = "#include \"isa/a.h\"\n#include <system/b.h>\n#include <fmt/c.h>\n#include \"../d.h\"\n";
    EXPECT_EQ(trespasses("machine", text), (Names{"..", "system"}));
}

TEST(Layering, FoldersIncludeOnlyWhatLiesBelowThem) {
    for (const fs::path& folder : fs::directory_iterator(source_folder() / "src")) {
        ASSERT_TRUE(layers().contains(folder.filename())) << folder << " needs a row in this test";
        for (const fs::path& file : files_in(folder))
            EXPECT_THAT(trespasses(folder.filename(), read_file(file)), testing::IsEmpty()) << file;
    }
}

TEST(Layering, PublicHeadersStandAlone) {
    for (const fs::path& file : files_in(source_folder() / "include")) {
        const std::string text = read_file(file);
        EXPECT_THAT(included_folders(text), testing::IsSubsetOf({"cellar", "sys"})) << file;
        EXPECT_FALSE(std::regex_search(text, std::regex("llvm|MPI_", std::regex::icase))) << file;
    }
}

} // namespace
} // namespace cellar::test
