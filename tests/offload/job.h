// Tests of the suite Job hold for any number of ranks, and offload_programs runs them under mpirun too.
#pragma once

#include <cellar/offload.h>

#include <gmock/gmock.h>

namespace cellar::test {

using namespace offload;

/// Runs a job with that many workers in each process, and expects it to end well.
template <class Start>
void run_with(int threads, Start start, Options options = {}) {
    options.threads = threads;
    EXPECT_EQ(run(start, options), 0) << threads << " threads";
}

template <class Start>
void run_each_way(Start start) {
    run_with(1, start);
    run_with(3, start);
}

/// What a job fails with, on every rank.
template <class Start>
std::string failure_of(Start start, const Options& options = {.threads = 2}) {
    try {
        run(start, options);
    } catch (const Error& error) {
        EXPECT_EQ(error.exit_status(), refused_status);
        return error.what();
    }
    return "no failure";
}

} // namespace cellar::test
