// What the language needs from the C++ library: new, static objects, and run-time types.
#include "check.h"

#include <cstdint>
#include <cstring>
#include <new>
#include <stdexcept>
#include <typeinfo>

namespace {

struct Root {
    virtual ~Root() { ++destroyed; }
    static inline int destroyed;
};
struct Left : virtual Root {};
struct Right : virtual Root {};
struct Side {
    virtual ~Side() = default;
};
struct Diamond : Left, Right, Side {};
struct Secretive : Left, private Side {
    Side* side() { return this; }
};
struct One : Side {};
struct Other : Side {};
struct Twice : One, Other, Left {};

void casts() {
    Diamond diamond;
    Root* root = HIDDEN(&diamond);
    CHECK(dynamic_cast<Right*>(root) == &diamond && dynamic_cast<Side*>(root) == &diamond);
    CHECK(dynamic_cast<void*>(root) == &diamond && !dynamic_cast<Secretive*>(root));
    CHECK(typeid(*root) == typeid(Diamond) && typeid(*root) != typeid(Left) && strcmp(typeid(int*).name(), "Pi") == 0);

    Secretive secretive;
    root = HIDDEN(&secretive);
    CHECK(dynamic_cast<Secretive*>(root) && !dynamic_cast<Side*>(root) && !dynamic_cast<Left*>(secretive.side()));

    Twice twice;
    root = HIDDEN(&twice);
    Side* side = HIDDEN(static_cast<Other*>(&twice));
    CHECK(!dynamic_cast<Side*>(root) && dynamic_cast<Twice*>(side) == &twice && dynamic_cast<One*>(side) == &twice);
}

int failures;

void allocation() {
    Root::destroyed = 0;
    const Root* root = HIDDEN(new Diamond);
    delete root;
    delete[] HIDDEN(new Left[3]);
    CHECK(Root::destroyed == 4);

    struct alignas(128) Line {
        char bytes[128];
    };
    const Line* lines = HIDDEN(new Line[2]);
    CHECK(reinterpret_cast<std::uintptr_t>(lines) % 128 == 0);
    delete[] lines;

    std::set_new_handler([] {
        if (++failures == 2)
            std::set_new_handler(nullptr);
    });
    CHECK(!HIDDEN(new (std::nothrow) char[1 << 20]) && failures == 2);
}

int once() {
    static const int value = ++failures;
    return value;
}

} // namespace

int main() {
    casts();
    allocation();
    CHECK(once() == 3 && once() == 3);
    std::out_of_range error("first");
    error = std::out_of_range("second");
    CHECK(strcmp(HIDDEN(static_cast<std::exception*>(&error))->what(), "second") == 0);
    puts("passed");
}
