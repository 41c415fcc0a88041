// The parts of the standard library that have a little code outside their headers.
#include "check.h"

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

namespace {

void strings() {
    std::string text = HIDDEN("too long to be kept inside the object");
    text += ": " + std::to_string(HIDDEN(-42));
    CHECK(text.size() == 42 && text.find("kept") == 15 && std::stoi(text.substr(39)) == -42);
    CHECK(std::stod(std::to_string(HIDDEN(0.25))) == 0.25);
}

void owners() {
    auto shared = std::make_shared<int>(7);
    const std::weak_ptr<int> weak = shared;
    std::function<int(int)> add = [shared](int n) { return *shared + n; };
    shared.reset();
    CHECK(add(1) == 8 && *weak.lock() == 7);
    add = nullptr;
    CHECK(weak.expired() && !weak.lock());
}

} // namespace

int main() {
    strings();
    owners();
    const std::variant<int, std::optional<char>> either = std::optional(HIDDEN('x'));
    CHECK(std::get<1>(either).value() == 'x');
    CHECK(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()) > 1700000000);
    std::once_flag once;
    int calls = 0;
    for (int n = 0; n < HIDDEN(2); ++n)
        std::call_once(once, [&] { ++calls; });
    CHECK(calls == 1);
    puts("passed");
}
