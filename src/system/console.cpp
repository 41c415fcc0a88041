// A word in the outbound mailbox may be output, or the operand of an lv2 request that is still to come. So the console
// leaves it there until the program shows which: by making the request, or by doing something else that the outside can
// see. Since the word stays in the real mailbox, saved states hold it and taking it raises the usual event.
#include <cellar/console.h>

#include "system/assisted_call.h"
#include "system/lv2/requests.h"
#include "system/own_files.h"

#include <fmt/core.h>

#include <deque>
#include <mutex>

namespace cellar {
namespace {

enum Channel : unsigned { event_status = 0, outbound_mailbox = 28, inbound_mailbox = 29, interrupt_mailbox = 30 };

/// A channel hook that asks the caller's hook, for the channels that it named, and then the console's.
template <typename Value>
auto chain(const std::function<Hooked(unsigned, Value)>& first, std::bitset<128> channels, const auto& second) {
    return [=](unsigned channel, Value value) {
        const Hooked answer = first && channels[channel] ? first(channel, value) : Hooked::pass;
        return answer == Hooked::pass ? second(channel, value) : answer;
    };
}

} // namespace

class Console::Services {
public:
    Services(Spe& spe, const ConsoleOptions& options) : spe_(spe), mailboxes_(options.mailboxes), files_(options) {}

    void send(std::uint32_t word) {
        const std::scoped_lock lock(inbound_mutex_);
        inbound_.push_back(word);
        feed();
    }

    void flush() {
        const std::scoped_lock lock(mutex_);
        print_outbound();
        files_.flush();
    }

    /// Before the program reads a channel or its count, makes the mailboxes look as if someone had been tending them.
    Hooked look(unsigned channel) {
        if (channel == event_status || channel == inbound_mailbox) {
            const std::scoped_lock lock(inbound_mutex_);
            feed();
        }
        if (channel == event_status || channel == inbound_mailbox || channel == outbound_mailbox) {
            const std::scoped_lock lock(mutex_);
            print_outbound();
        }
        if (mailboxes_ && (channel == event_status || channel == interrupt_mailbox))
            spe_.read_interrupt_mailbox();
        return Hooked::pass;
    }

    Hooked write(unsigned channel, std::uint32_t word) {
        if (!mailboxes_ || (channel != outbound_mailbox && channel != interrupt_mailbox))
            return Hooked::pass;
        const std::scoped_lock lock(mutex_);
        if (channel == interrupt_mailbox && word == lv2::printf_request) {
            if (const auto address = spe_.read_outbound_mailbox()) {
                for (const std::uint32_t answer : lv2::serve_printf(spe_, *address, files_.console()))
                    send(answer);
                return Hooked::done;
            }
        }
        print_outbound();
        if (channel == interrupt_mailbox) {
            // Such a word is never an operand. It is printed now, and dropped when it is next in the way.
            spe_.read_interrupt_mailbox();
            print_word(word);
        }
        return Hooked::pass;
    }

    /// Returns true if the program runs on.
    bool serve(Stop& stop) {
        const std::scoped_lock lock(mutex_);
        if (stop.code == lv2::thread_exit || stop.code == lv2::group_exit) {
            lv2::exit(spe_, stop);
            return false;
        }
        print_outbound();
        return stop.code == lv2::yield || system::serve_assisted_call(spe_, files_, stop.code);
    }

private:
    void feed() {
        while (!inbound_.empty() && spe_.write_inbound_mailbox(inbound_.front()))
            inbound_.pop_front();
    }

    void print_outbound() {
        if (const auto word = mailboxes_ ? spe_.read_outbound_mailbox() : std::nullopt)
            print_word(*word);
    }

    /// A mailbox has no way to tell the program of an error, so one stays in the stream for its owner to find.
    void print_word(std::uint32_t word) { std::fprintf(files_.console().stream(), "0x%08x\n", word); }

    Spe& spe_;
    const bool mailboxes_;
    std::mutex mutex_;
    system::OwnFiles files_;
    /// Apart from the other, so that `send` does not wait for a call that sleeps or reads.
    std::mutex inbound_mutex_;
    std::deque<std::uint32_t> inbound_;
};

Console::Console(Spe& spe, const ConsoleOptions& options, const Hooks& first)
    : spe_(spe), services_(std::make_shared<Services>(spe, options)) {
    set_hooks(first);
}

void Console::set_hooks(const Hooks& first) {
    const auto look = [services = services_](unsigned channel, std::uint32_t) { return services->look(channel); };
    const auto write = [services = services_](unsigned channel, std::uint32_t word) {
        return services->write(channel, word);
    };

    Hooks hooks = first;
    if (!first.read_channel && !first.write_channel && !first.count_channel)
        hooks.channels.reset();
    for (const unsigned channel : {event_status, outbound_mailbox, inbound_mailbox, interrupt_mailbox})
        hooks.channels.set(channel);
    hooks.read_channel = chain(first.read_channel, first.channels, look);
    hooks.count_channel = chain(first.count_channel, first.channels, look);
    hooks.write_channel = chain(first.write_channel, first.channels, write);
    hooks.stop = [services = services_, own = first.stop](Stop& stop) {
        if ((own && own(stop)) || (stop.reason == Stop::Reason::signalled && services->serve(stop)))
            return true;
        services->flush();
        return false;
    };
    spe_.set_hooks(std::move(hooks));
}

Console::~Console() { flush(); }
void Console::send(std::uint32_t word) { services_->send(word); }
void Console::flush() { services_->flush(); }

} // namespace cellar
