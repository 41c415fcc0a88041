// Timelines, written in Chrome's trace format, which Perfetto and chrome://tracing show.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace cellar::trace {

/// Nanoseconds since the timeline began.
using Time = std::int64_t;
/// Takes a file's text, piece by piece.
using Sink = std::function<void(std::string_view)>;

/// One row of a timeline, for one thread to fill. Names and details may be any text.
class Track {
public:
    static constexpr std::size_t default_limit = 2'000'000;

    /// Events past the limit are dropped, and the track says how many.
    Track(int process, std::string process_name, int thread, std::string thread_name,
          std::size_t limit = default_limit);

    /// Spans on one track must nest.
    void span(std::string_view name, Time begin, Time end, std::string_view detail = {});
    void instant(std::string_view name, Time time);
    /// An arrow runs from the span around `depart` to the span around the `arrive` with the same id, on any track.
    void depart(std::uint64_t id, Time time);
    void arrive(std::uint64_t id, Time time);

    /// Writes the events, to stand between `open_file` and `close_file` with those of any other tracks.
    void write(const Sink& sink) const;

private:
    enum class Phase : std::uint8_t { span, instant, depart, arrive };
    struct Event {
        Phase phase;
        Time time;
        /// A span's length, or an arrow's id.
        std::uint64_t value;
        const std::string* name;
        const std::string* detail;
    };

    void add(Phase phase, Time time, std::uint64_t value, std::string_view name, std::string_view detail);
    const std::string* intern(std::string_view text);

    int process_, thread_;
    std::string process_name_, thread_name_;
    std::size_t limit_;
    std::size_t dropped_ = 0;
    std::deque<Event> events_;
    /// Each text, and the same as JSON.
    std::map<std::string, std::string, std::less<>> texts_;
};

void open_file(const Sink& sink);
void close_file(const Sink& sink);

} // namespace cellar::trace
