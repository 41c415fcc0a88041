#include "check.h"

#include <compare>
#include <concepts>
#include <coroutine>

namespace {

struct Point {
    int x, y;
    auto operator<=>(const Point&) const = default;
};

constexpr auto sum(std::integral auto... terms) { return (terms + ...); }

struct Shape {
    virtual ~Shape() = default;
    virtual Point corner() const = 0;
};
struct Square : virtual Shape {
    explicit Square(int side) : side(side) {}
    Point corner() const override { return {.x = side, .y = side}; }
    int side;
};

struct Points {
    struct promise_type {
        Points get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(Point point) { return latest = point, std::suspend_always(); }
        void unhandled_exception() {}
        Point latest;
    };
    Point next() const { return handle.resume(), handle.promise().latest; }
    std::coroutine_handle<promise_type> handle;
};

Points walk(Point from) {
    for (;; ++from.x)
        co_yield from;
}

volatile int two = 2;
const Square global(two);
thread_local Square own(two + 1);

} // namespace

int main() {
    static_assert(sum(1, 2L, '\3') == 6);
    const Shape* shape = new Square(4);
    const auto [x, y] = shape->corner();
    CHECK([=] { return x + y; }() == 8 && dynamic_cast<const Square*>(shape)->side == 4);
    delete shape;
    CHECK(global.corner() < own.corner() && own.corner() == Point{3, 3});

    const Points points = walk({5, 6});
    CHECK(points.next() == Point{5, 6} && points.next() == Point{6, 6});
    points.handle.destroy();
}
