// A test that works as a user does: in a folder of its own, with Cellar's tools on PATH.
#pragma once

#include "support/tools.h"

#include <gmock/gmock.h>

#include <set>

namespace cellar::test {

class Workshop : public testing::Test {
protected:
    void write(std::string_view name, std::string_view text) const;
    std::string read(std::string_view name) const { return read_file(folder_ / name); }
    /// Temporary files go in the same folder, so any that is left behind shows here.
    std::set<std::string> files() const;

    /// Runs a bash script, which ends at the first command that fails.
    Outcome shell(const std::string& script, std::string_view input = {}) const;
    /// The output of a script that must succeed and print nothing on stderr.
    std::string output_of(const std::string& script, std::string_view input = {}) const;

private:
    Scratch folder_;
};

/// Matches the Outcome of a compiler that refuses its input with these words.
inline auto fails_with(const std::string& text) { return testing::FieldsAre(1, testing::_, testing::HasSubstr(text)); }

} // namespace cellar::test
