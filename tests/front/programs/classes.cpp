// How classes travel in calls.
#include "registers.h"

struct Plain {
    int first, second;
};
struct Empty {};

struct Anchored {
    explicit Anchored(int value) : value(value) {}
    APART Anchored(const Anchored& other) : value(other.value) {}
    int value;
    Anchored* self = this;
};

struct Maker {
    APART Plain plain(int more) const { return {value, more}; }
    APART Anchored anchored(int more) const { return Anchored(value + more); }
    int value;
};

/// A pointer to a member function starts with the function's address.
template <class Member>
void* address_of(Member member) {
    void* address;
    memcpy(&address, &member, sizeof address);
    return address;
}

int main() {
    const Plain plain{1, 2};
    const Anchored anchored(3);
    EXCHANGE(void, Plain, Empty, const Plain&, const Anchored&)(plain, {}, plain, anchored);
    CHECK(SAME_BYTES(&seen[0], plain) && seen[2].words[0] == (unsigned)&plain);
    // With a copy constructor, the argument is the address of a copy.
    EXCHANGE(void, Anchored, int)(anchored, 4);
    CHECK(seen[0].words[0] != (unsigned)&anchored && seen[0].words[0] > (unsigned)seen && seen[1].words[0] == 4);
    // And the result is made in place, however small it is.
    const Anchored made = EXCHANGE(Anchored, int)(5);
    CHECK(seen[0].words[0] == (unsigned)&made && seen[1].words[0] == 5);

    static Maker maker{10};
    given[0].words[0] = (unsigned)&maker;
    given[1].words[0] = 20;
    CALL(address_of(&Maker::plain));
    CHECK(seen[0].words[0] == 10 && seen[0].words[1] == 20);

    // The address of a result comes before `this`.
    static Anchored result(0);
    given[0].words[0] = (unsigned)&result;
    given[1].words[0] = (unsigned)&maker;
    given[2].words[0] = 30;
    CALL(address_of(&Maker::anchored));
    CHECK(result.value == 40 && result.self == &result);
}
