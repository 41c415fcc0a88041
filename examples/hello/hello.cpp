// A greeting passes along an array. Each element has a kernel say it, and the kernel's callback passes it on.
#include "say.h"

#include <cellar/offload.h>

#include <cstdio>

using namespace cellar::offload;

class Hello : public Element<Hello> {
public:
    explicit Hello(Callback<> done) : done_(done) {}

    void say(std::string text, int from) { accelerate<Say, &Hello::said>(std::move(text), index(), from); }

private:
    void said() {
        if (index() + 1 < array().size())
            array()[index() + 1].send<&Hello::say>("Hello from " + std::to_string(index()), index());
        else
            done_();
    }

    Callback<> done_;
};

int main() {
    return run_main([]() -> Task<> {
        constexpr int count = 5;
        std::printf("Running Hello on %d workers for %d elements\n", workers(), count);
        Future<> done;
        const auto hellos = Array<Hello>::create(count, done.callback());
        hellos[0].send<&Hello::say>("Hello from Main", -1);
        co_await done;
        std::puts("All done");
    });
}
