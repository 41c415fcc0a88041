// Compiles and runs C as a user would, with LLVM's verifiers on.
#pragma once

#include "support/tools.h"

#include <gtest/gtest.h>

namespace cellar::test {

inline std::string compile(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {tool("spu-gcc"), "-fverify"});
    const Outcome outcome = run_command(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
}

struct Timed {
    std::string out;
    double cycles;
};

inline Timed run_timed(const std::filesystem::path& program) {
    const Outcome outcome = run_command({tool("cellar"), "run", "--cycles", "--memory", "16M", program});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return {outcome.out, std::stod(outcome.err.substr(outcome.err.rfind("cycles: ") + 8))};
}

} // namespace cellar::test
