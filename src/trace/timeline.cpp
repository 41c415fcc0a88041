#include "trace/timeline.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace cellar::trace {
namespace {

/// The length of the valid UTF-8 character that the text starts with, or 0.
std::size_t character_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = std::countl_one(lead);
    if (length == 0)
        return 1;
    if (length == 1 || length > 4 || length > text.size())
        return 0;
    char32_t code = lead & 0x7f >> length;
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3f);
    }
    constexpr char32_t least[] = {0x80, 0x800, 0x10000};
    return code >= least[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

/// Also escapes '<', because viewers paste traces into web pages.
std::string quoted(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        const auto first = static_cast<unsigned char>(text[0]);
        if (length == 0 || first < ' ' || first == '"' || first == '\\' || first == '<') {
            char escape[8];
            std::snprintf(escape, sizeof escape, "\\u%04x", length == 0 ? 0xfffd : first);
            json += escape;
        } else {
            json += text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return json + '"';
}

std::string microseconds(Time time) {
    time = std::max<Time>(time, 0);
    return std::to_string(time / 1000) + '.' + std::to_string(time % 1000 + 1000).substr(1);
}

} // namespace

Track::Track(int process, std::string process_name, int thread, std::string thread_name, std::size_t limit)
    : process_(process), thread_(thread), process_name_(std::move(process_name)), thread_name_(std::move(thread_name)),
      limit_(limit) {}

void Track::span(std::string_view name, Time begin, Time end, std::string_view detail) {
    add(Phase::span, begin, end - begin, name, detail);
}
void Track::instant(std::string_view name, Time time) { add(Phase::instant, time, 0, name, {}); }
void Track::depart(std::uint64_t id, Time time) { add(Phase::depart, time, id, "message", {}); }
void Track::arrive(std::uint64_t id, Time time) { add(Phase::arrive, time, id, "message", {}); }

void Track::add(Phase phase, Time time, std::uint64_t value, std::string_view name, std::string_view detail) {
    if (events_.size() < limit_)
        events_.push_back({phase, time, value, intern(name), detail.empty() ? nullptr : intern(detail)});
    else
        ++dropped_;
}

const std::string* Track::intern(std::string_view text) {
    auto found = texts_.find(text);
    if (found == texts_.end())
        found = texts_.emplace(text, quoted(text)).first;
    return &found->second;
}

void Track::write(const Sink& sink) const {
    const std::string start = ",\n{\"pid\":" + std::to_string(process_) + ",\"tid\":" + std::to_string(thread_) + ',';
    const auto label = [&](const std::string& what, const std::string& name) {
        sink(start + R"("ph":"M","name":")" + what + R"(","args":{"name":)" + quoted(name) + "}}");
    };
    label("process_name", process_name_);
    label("thread_name", thread_name_ + (dropped_ ? " (" + std::to_string(dropped_) + " later events dropped)" : ""));

    for (const Event& event : events_) {
        std::string line = start + "\"name\":" + *event.name + ",\"ts\":" + microseconds(event.time);
        if (event.phase == Phase::span) {
            line += R"(,"ph":"X","dur":)" + microseconds(static_cast<Time>(event.value));
        } else if (event.phase == Phase::instant) {
            line += R"(,"ph":"i")";
        } else {
            line += event.phase == Phase::depart ? R"(,"ph":"s")" : R"(,"ph":"f","bp":"e")";
            line += R"(,"cat":"message","id":)" + std::to_string(event.value);
        }
        if (event.detail)
            line += R"(,"args":{"on":)" + *event.detail + '}';
        sink(line + '}');
    }
}

// The file starts with an event, so that every track's events can start with a comma.
void open_file(const Sink& sink) {
    sink(R"({"displayTimeUnit":"ns","traceEvents":[)"
         "\n"
         R"({"pid":0,"tid":0,"ph":"M","name":"process_sort_index","args":{"sort_index":0}})");
}

void close_file(const Sink& sink) { sink("\n]}\n"); }

} // namespace cellar::trace
