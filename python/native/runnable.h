// The ways to run, which streams and programs have in common.
#pragma once

#include "bindings.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

namespace cellar::python {

using Timeout = std::optional<double>;

/// A run, with what is needed to convert its arguments and addresses.
struct Running {
    Run run;
    Processor processor;
    std::optional<Program> program;
};

/// Lets Ctrl-C and a timeout end a wait.
Poll make_poll(Timeout timeout);
Job with_arguments(Job job, const Processor& processor, const nb::args& arguments, nb::handle mailbox);
Running run_job(Job job, const Processor& processor, Timeout timeout);
Timing time_job(Job job, const Processor& processor, Timeout timeout);

template <class Runnable>
void bind_runnable(nb::class_<Runnable>& type, auto job_of) {
    const auto job = [job_of](const Runnable& self, const nb::args& arguments, nb::handle mailbox) {
        return with_arguments(job_of(self), self.processor, arguments, mailbox);
    };
    type.def(
        "run",
        [job](const Runnable& self, const nb::args& arguments, nb::handle mailbox, Timeout timeout) {
            return run_job(job(self, arguments, mailbox), self.processor, timeout);
        },
        "arguments"_a, "mailbox"_a = nb::tuple(), "timeout"_a = nb::none(),
        "Runs to the end. `mailbox` holds inbound words.");
    type.def(
        "start",
        [job](const Runnable& self, const nb::args& arguments, nb::handle mailbox, unsigned rank, unsigned ranks) {
            Job whole = job(self, arguments, mailbox);
            whole.rank = rank, whole.ranks = ranks;
            return Running{self.processor.start(whole), self.processor, whole.program};
        },
        "arguments"_a, "mailbox"_a = nb::tuple(), "rank"_a = 0, "ranks"_a = 1,
        "Runs in the background, until the run is dropped.");
    type.def(
        "start_many",
        [job](const Runnable& self, unsigned ranks, const nb::args& arguments, nb::handle mailbox) {
            const Job whole = job(self, arguments, mailbox);
            std::vector<Running> runs;
            for (const Run& run : self.processor.start_many(whole, ranks))
                runs.push_back({run, self.processor, whole.program});
            return runs;
        },
        "ranks"_a, "arguments"_a, "mailbox"_a = nb::tuple(), "Starts that many runs, each with its own rank.");
    type.def(
        "time",
        [job](const Runnable& self, const nb::args& arguments, nb::handle mailbox, Timeout timeout) {
            return time_job(job(self, arguments, mailbox), self.processor, timeout);
        },
        "arguments"_a, "mailbox"_a = nb::tuple(), "timeout"_a = nb::none(), "Runs in the cycle model.");
    type.def_prop_ro("processor", [](const Runnable& self) { return self.processor; });
}

} // namespace cellar::python
