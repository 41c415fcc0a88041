#include "support/workshop.h"

namespace cellar::test {

void Workshop::write(std::string_view name, std::string_view text) const {
    create_directories((folder_ / name).parent_path());
    write_file(folder_ / name, text);
}

std::set<std::string> Workshop::files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path()))
        names.insert(entry.path().filename());
    return names;
}

Outcome Workshop::shell(const std::string& script, std::string_view input) const {
    const std::string start = R"sh(set -eo pipefail; cd "$1"; export TMPDIR=$1; eval "$("$2" env)"; )sh";
    return run_command({"bash", "-c", start + script, "bash", folder_.path(), tool("cellar")}, input);
}

std::string Workshop::output_of(const std::string& script, std::string_view input) const {
    const Outcome outcome = shell(script, input);
    EXPECT_THAT(outcome, testing::FieldsAre(0, testing::_, "")) << script;
    return outcome.out;
}

} // namespace cellar::test
