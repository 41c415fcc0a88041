// An SPU that lv2 runs for a thread group. The kernel's mutex guards all but its own turn's running.
#pragma once

#include "machine/spu/element.h"
#include "system/lv2/events.h"
#include "system/lv2/images.h"

namespace cellar::lv2 {

class Group;

class SpuThread final : public spu::Element, Receiver {
public:
    /// Where the threads of a group find each other, a MiB for each number.
    static constexpr u32 window_start = 0xf0000000, window_size = 0x100000;

    /// `number` is its place in the window, and `ordinal` its name in messages.
    SpuThread(Kernel& kernel, Group& group, u32 given_id, unsigned number, unsigned ordinal, Image image);

    Group& group;
    const u32 id;
    const unsigned window_number;

    std::array<u64, 4> arguments{};
    /// Whether its decrementer runs from the start, against the time base.
    bool decrementer_runs = false;
    u32 signal_modes = 0;
    std::optional<u32> exit_status;
    std::array<Connection, 64> ports;
    /// The queues from which it may receive, by its own numbers for them.
    std::map<u32, std::shared_ptr<EventQueue>> queues;
    /// Whether Cellar itself prints what it asks spu_printf to.
    bool prints = false;

    bool is_alive() const { return alive_; }
    /// For a thread at rest: loads the image and the arguments. Throws Failure.
    void prepare();
    /// For a thread at rest, when its group's run is over.
    void conclude();
    /// Overwrites the newest word if the mailbox is full.
    void send_word(u32 word);
    void retire();
    bool left() const { return !started(); }

    machine::Turn take_turn(bool others_ready) override;
    std::string describe_wait() const override;

private:
    u64 translate(const Dma& dma) const override;
    void mailbox_used() override;
    const char* how_to_send() const override { return "Something must send one, as with sysSpuThreadWriteMb"; }
    void receive(Status status, const Event& event) override;

    bool take_up_work();
    /// Returns the fault, if that is why it has stopped.
    std::optional<Error> serve_stop();
    void serve_code(const Stop& stop);
    void ask_for_event(bool waits);
    void serve_request(u32 request);
    void print(u32 address);
    void answer(Status status) { send_word(code_of(status)); }
    void finish(u32 status);

    Kernel& kernel_;
    const Image image_;
    std::atomic<bool> retired_ = false;
    /// Whether it has yet to exit in this run.
    bool alive_ = false;
    /// Whether its group counts it as running. Only its own turn changes this.
    bool working_ = false;
    std::shared_ptr<EventQueue> awaited_;
};

/// From a sys_spu_thread_argument_t.
std::array<u64, 4> read_arguments(const Call& call, u32 address);

} // namespace cellar::lv2
