// Jobs that need a process of their own.
//
//   guest kill | exit | throw    the last worker ends so, while the first waits for it
//   guest mark TEXT              marks the timeline
//   guest cpus                   prints each worker's CPUs
//   guest split                  an MPI program runs one job on its even ranks, and one on its odd
#include <cellar/offload.h>

#if WITH_MPI
#include <mpi.h>
#endif
#include <sched.h>

#include <csignal>
#include <cstdio>

using namespace cellar::offload;

namespace {

struct Member : Element<Member> {
    void act(const std::string& how, const std::string& text) const {
        if (how == "kill")
            std::raise(SIGKILL);
        if (how == "exit")
            std::exit(0);
        if (how == "throw")
            throw std::runtime_error("no good");
        mark(text);
    }
    std::string cpus() const {
        cpu_set_t set;
        sched_getaffinity(0, sizeof set, &set);
        std::string list;
        for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
            list += CPU_ISSET(cpu, &set) ? std::to_string(cpu) + " " : "";
        return list + "\n";
    }
    int one() const { return 1; }
};

#if WITH_MPI
int split() {
    MPI_Init(nullptr, nullptr);
    int world_rank = 0, members = 0, total = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, world_rank, &half);
    const auto count = [&]() -> Task<> { members = co_await Group<Member>::create().reduce<&Member::one, Sum>(); };
    const int status = run_main(count, Options{.threads = 1, .communicator = half});
    members *= world_rank % 2 ? 10 : 1;
    MPI_Reduce(&members, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (world_rank == 0)
        std::printf("%d\n", total);
    MPI_Finalize();
    return status;
}
#endif

} // namespace

int main(int argc, char** argv) {
    const std::string how = argv[1], text = argv[argc - 1];
#if WITH_MPI
    if (how == "split")
        return split();
#endif
    return run_main([&]() -> Task<> {
        const auto members = Group<Member>::create();
        if (how == "cpus")
            std::fputs((co_await members.reduce<&Member::cpus, Reproducible<Concatenate>>()).c_str(), stdout);
        else
            co_await members[workers() - 1].call<&Member::act>(how, text);
    });
}
