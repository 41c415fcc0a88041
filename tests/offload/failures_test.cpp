#include "offload/job.h"
#include "support/tools.h"

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

Readonly<int> late("late");

struct Faulty : Element<Faulty> {
    explicit Faulty(int unlucky = -1) {
        if (index() == unlucky)
            throw std::runtime_error("born broken");
    }

    void fail_if(int unlucky) const {
        if (index() == unlucky)
            throw std::runtime_error("out of luck");
    }
    Task<> fail_later() {
        co_await array()[0].call<&Faulty::fail_if>(-1);
        throw std::logic_error("too late");
    }
    Task<> wait() { co_await inbox.take(42); }
    void meet_unless(int absent) {
        if (index() != absent)
            contribute({});
    }
    void disagree() { index() == 0 ? contribute<Sum>(1, Callback<int>()) : contribute<Max>(1, Callback<int>()); }
    void swallow(const std::vector<char>& /*load*/) const {}
    void end() { destroy(); }
    Task<> hoard(bool taking) {
        for (int n = 0; n < 40; ++n) {
            loads.put(n, std::vector<char>(1 << 20));
            if (taking)
                co_await loads.take(n);
        }
    }

    Inbox<int> inbox;
    Inbox<std::vector<char>> loads;
};

/// Its constructor sends, so running it again on arrival would repeat that.
struct Chatty : Actor<Chatty> {
    Chatty() { self().send<&Chatty::go>(worker()); }
    void pup(Pup& /*p*/) {}
    void go(int destination) { migrate(destination); }
};

Array<Faulty> eight() { return Array<Faulty>::create(8); }

TEST(Job, AnExceptionNamesItsMethodAndElement) {
    EXPECT_THAT(failure_of([] { eight().broadcast<&Faulty::fail_if>(7); }),
                HasSubstr("Faulty::fail_if on cellar::test::Faulty[7]: out of luck"));
    EXPECT_THAT(failure_of([] { eight()[6].send<&Faulty::fail_later>(); }),
                HasSubstr("Faulty::fail_later on cellar::test::Faulty[6]: too late"));
    EXPECT_THAT(failure_of([] { Array<Faulty>::create(8, 5); }),
                HasSubstr("constructing cellar::test::Faulty[5]: born broken"));
    EXPECT_THAT(failure_of([] { throw 1; }), HasSubstr("other than a std::exception"));
}

TEST(Job, BadAddressesAreRefused) {
    EXPECT_THAT(failure_of([] { eight()[8]; }), HasSubstr("the index [8] is outside an array of 8 elements"));
    EXPECT_THAT(failure_of([] { eight()[-1]; }), HasSubstr("the index [-1] is outside"));
    EXPECT_THAT(failure_of([] { Array<Faulty>::create(-1); }), HasSubstr("cannot have a size of -1"));
    EXPECT_THAT(failure_of([] { Ref<Faulty>().send<&Faulty::end>(); }), HasSubstr("is empty"));
    EXPECT_THAT(failure_of([] { Array<Faulty>().broadcast<&Faulty::end>(); }), HasSubstr("is empty"));
    EXPECT_THAT(failure_of([] { Chatty::create_on(workers()); }), HasSubstr("there is no worker"));
    EXPECT_THAT(failure_of([] { eight()[1].send<&Faulty::end>(); }), HasSubstr("use a SparseArray"));
    EXPECT_THAT(failure_of([] { Faulty(); }), HasSubstr("cannot be constructed directly"));
    const auto insert_twice = [] {
        const auto sparse = SparseArray<Faulty>::create();
        sparse.insert(3);
        sparse.insert(3);
    };
    EXPECT_THAT(failure_of(insert_twice), HasSubstr("Faulty[3]: the index is taken"));
    const auto send_too_late = [] {
        const auto array = eight();
        array.destroy();
        array[7].send<&Faulty::wait>();
    };
    EXPECT_THAT(failure_of(send_too_late), HasSubstr("[7] of an array that was destroyed"));
}

TEST(Job, DeadlockNamesTheWaiters) {
    EXPECT_THAT(failure_of([]() -> Task<> { co_await eight()[7].call<&Faulty::wait>(); }),
                AllOf(HasSubstr("deadlock"),
                      ContainsRegex("the start function waits at .*failures_test.cpp:[0-9]+ for the result of .*wait"),
                      ContainsRegex("Faulty::wait on .*Faulty.7. waits at .* for an Inbox's tag 42")));
    for (const int absent : {0, 7})
        EXPECT_THAT(failure_of([&] { eight().broadcast<&Faulty::meet_unless>(absent); }, {.threads = 8}),
                    ContainsRegex("waits for `contribute` from 1 element .*Faulty." + std::to_string(absent)));
    EXPECT_THAT(failure_of([] { SparseArray<Faulty>::create()[-4].send<&Faulty::end>(); }),
                HasSubstr("Faulty::end waits for element [-4], which was never inserted"));
}

TEST(Job, AFastSenderIsStopped) {
    const auto flood = [](std::size_t bytes) {
        const auto start = [bytes] {
            for (const auto array = eight();;)
                array[0].send<&Faulty::swallow>(std::vector<char>(bytes));
        };
        return failure_of(start, {.threads = 1, .queue_limit = 8 << 20});
    };
    for (const std::size_t bytes : {0, 1 << 20})
        EXPECT_THAT(flood(bytes), AllOf(HasSubstr("waiting messages hold over 8 MiB"), HasSubstr("Faulty::swallow")));
    const auto patient = []() -> Task<> {
        const auto array = eight();
        for (int n = 0; n < 40; ++n)
            co_await array[7].call<&Faulty::swallow>(std::vector<char>(1 << 20));
    };
    run_with(2, patient, {.queue_limit = 8 << 20});
}

TEST(Job, AnInboxCountsAgainstTheLimit) {
    EXPECT_THAT(failure_of([] { eight()[0].send<&Faulty::hoard>(false); }, {.threads = 1, .queue_limit = 8 << 20}),
                AllOf(HasSubstr("Inboxes hold over 8 MiB"), HasSubstr("Faulty::hoard")));
    run_with(1, [] { eight()[0].send<&Faulty::hoard>(true); }, {.queue_limit = 8 << 20});
}

TEST(Job, MisuseIsExplained) {
    EXPECT_THAT(failure_of([] { eight().broadcast<&Faulty::disagree>(); }), HasSubstr("different types or operations"));
    EXPECT_THAT(failure_of([] { eight(), late.set(1); }), HasSubstr("\"late\" was set too late"));
    EXPECT_THAT(failure_of([] { run([] {}); }), HasSubstr("inside a job"));
    EXPECT_THAT(failure_of([] {}, {.device = "abacus"}), HasSubstr("no device \"abacus\" on this machine; use one of"));
    EXPECT_THAT(failure_of([] {}, {.threads = -1}), HasSubstr("cannot run -1 threads"));
    EXPECT_THAT(failure_of([] {}, {.trace = "/no/such/folder"}), HasSubstr("cannot write /no/such/folder"));
    const auto answer_twice = [] {
        const Callback<> callback = Future<>().callback();
        callback(), callback();
    };
    EXPECT_THAT(failure_of(answer_twice), HasSubstr("called twice"));
    EXPECT_THROW(eight(), Error);
}

TEST(Checkpoints, RefuseWhatTheyCannotHold) {
    const Scratch scratch;
    const Checkpoint checkpoint(scratch / "state");
    write_file(scratch / "state", "old");
    const auto save_after = [&](void (*prepare)()) {
        return failure_of([&]() -> Task<> {
            prepare();
            co_await checkpoint.save();
        });
    };
    EXPECT_THAT(save_after([] { eight(); }), HasSubstr("Faulty[0] cannot be saved; give it a public pup"));
    EXPECT_THAT(save_after([] { eight()[0].send<&Faulty::wait>(); }), HasSubstr("cannot hold unfinished work"));
    EXPECT_EQ(read_file(scratch / "state"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);

    EXPECT_EQ(save_after([] { Chatty::create(); }), "no failure");
    EXPECT_THAT(failure_of([&] { checkpoint.restore(); }), HasSubstr("add one that takes offload::Arriving"));
    EXPECT_THAT(failure_of([&] { eight(), checkpoint.restore(); }), HasSubstr("before anything is sent"));
}

} // namespace
} // namespace cellar::test
