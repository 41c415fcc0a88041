// Main memory's addresses, the buffers in it, and their exchange with the host's arrays.
#pragma once

#include "machine/window.h"

#include <cellar/synth/processor.h>

#include <map>
#include <mutex>

namespace cellar::synth {

class Memory {
public:
    explicit Memory(machine::Window& window);

    machine::Window& window;

    /// Zeroed pages, with an unmapped one after them.
    u32 take(u64 bytes);
    void give_back(u32 address, u64 bytes);

    /// `self` must own this object. See Processor for the rest.
    static std::shared_ptr<Buffer> allocate(const std::shared_ptr<Memory>& self, std::size_t bytes);
    static std::shared_ptr<Buffer> lend(const std::shared_ptr<Memory>& self, const HostArray& array,
                                        std::shared_ptr<void> owner, std::optional<u32> address);
    std::shared_ptr<Buffer> find(u32 address);
    void require_own(const Buffer& buffer) const;

    /// A run holds a ticket while it may touch memory.
    u64 begin_run();
    void end_run(u64 ticket);

private:
    class Block;
    class Loan;
    struct Retired {
        u32 address;
        u64 bytes;
        /// The runs with tickets between these may be using it.
        u64 born, died;
    };

    void map(u32 address, u32 bytes);
    void retire(const Block& block);
    void free(u32 address, u64 bytes);
    bool in_use(const Retired& retired) const;

    /// A buffer may be destroyed by whoever holds this.
    std::recursive_mutex mutex_;
    /// Sizes by address.
    std::map<u32, u32> free_;
    std::map<u32, std::weak_ptr<Block>> blocks_;
    std::multimap<const u8*, std::weak_ptr<Loan>> loans_;
    std::vector<u64> tickets_;
    u64 clock_ = 0;
    std::vector<Retired> retired_;
    /// Some free addresses are still mapped, since unmapping under a transfer would crash the host.
    bool stale_ = false;
};

} // namespace cellar::synth
