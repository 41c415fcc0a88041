// Variables in a section keep an alignment that the source gives them, and otherwise start a quadword.
__attribute__((section("packed"), aligned(4), used)) const int first = 1, second = 2;
__attribute__((section("spread"), used)) static const int third = 3, fourth = 4;
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chose these names
extern const int __start_packed[], __stop_packed[], __start_spread[],
    __stop_spread[]; // NOLINT(bugprone-reserved-identifier)

int main(void) { return __stop_packed - __start_packed != 2 || __stop_spread - __start_spread != 8; }
