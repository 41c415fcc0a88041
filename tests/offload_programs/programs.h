#pragma once

#include "support/tools.h"

#include <gmock/gmock.h>

namespace cellar::test {

using Command = std::vector<std::string>;

inline constexpr bool has_mpi = sizeof MPIEXEC > 1;

inline Command operator+(Command command, const Command& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

/// Starts that many ranks, however few the cores.
inline Command on_ranks(int count) {
    if (count == 1)
        return {"env"};
    return {"env",
            "OMPI_ALLOW_RUN_AS_ROOT=1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
            "OMPI_MCA_rmaps_base_oversubscribe=1",
            "OMPI_MCA_odls_base_sigkill_timeout=0",
            "OMPI_MCA_pml=ob1",
            "OMPI_MCA_btl=self,vader",
            MPIEXEC,
            "-n",
            std::to_string(count)};
}

/// Of a command that must succeed.
inline std::string output_of(const Command& command, std::string_view input = {}) {
    const Outcome outcome = run_command(command, input);
    EXPECT_EQ(outcome.status, 0) << testing::PrintToString(command) << "\n" << outcome.out << outcome.err;
    return outcome.out;
}

} // namespace cellar::test
