// What a stream holds, and what it is assembled into.
#pragma once

#include "synth/tape.h"

#include <cellar/program.h>

#include <bitset>
#include <mutex>

namespace cellar::synth {

inline constexpr u32 entry_label = 1, exit_label = 2;
inline constexpr u32 slot_size = 16;

/// What sibling streams share.
struct Scope {
    struct Acquisition {
        const Bank* bank = nullptr;
        u32 number = 0;
        /// Counts assignments as a variable, so that a loop can tell whether to store its element.
        u32 assignments : 24 = 0;
        bool held = false;
    };
    struct Pool {
        std::bitset<128> taken;
        /// The search goes on from here, so that a released register rests before it is used again.
        u32 last = 0;
    };
    struct Place {
        std::string name, where;
    };

    const Backend& backend;
    const StreamOptions options;
    /// By id. The first of each is not used.
    std::vector<Acquisition> registers{1};
    std::vector<Place> labels{{}, {"entry"}, {"exit"}};
    /// Every register with a lower id is held, which spares most instructions a look at each of theirs.
    u32 held_below = 1;
    /// By bank.
    std::vector<Pool> pools{backend.banks.size()};

    std::vector<std::shared_ptr<void>> storage;
    std::vector<std::shared_ptr<Buffer>> buffers;
    /// Local store below this holds data.
    u32 local_top = 0;
    /// Counts changes to the last three.
    u64 revision = 0;

    u32 tags_taken = 0;
    bool count_register_taken = false;

    std::size_t index_of(const Bank* bank) const;
    /// Throws Error unless the register may be used here and now.
    void check(const Register& reg) const;
    /// Releases it, if it is held.
    void give_back(const Register& reg) noexcept;
    void claim_local(u64 end);
};

/// Finished code. Runs share it, and it never changes.
struct Image {
    struct Symbol {
        std::string name;
        u32 address;
    };

    const Backend& backend;
    u32 origin = 0;
    u32 exit = 0;
    std::vector<u32> words;
    /// By address.
    std::vector<Symbol> symbols;
    std::vector<std::shared_ptr<void>> storage;
    std::vector<std::shared_ptr<Buffer>> buffers;

    std::vector<u8> bytes() const;
    std::vector<u8> elf() const;
    /// The same, read back. Only for a target with local store.
    const Program& program() const;

    mutable std::once_flag parsed;
    mutable std::optional<Program> parsed_program;
};

struct Stream::Body {
    std::shared_ptr<Scope> scope;
    Tape items;
    /// How many of the items take no room of their own.
    std::size_t marks = 0;
    /// Counts changes other than additions.
    u64 edits = 0;
    /// By label id.
    std::vector<bool> bound;
    unsigned open_loops = 0;

    std::shared_ptr<const Image> image;
    u64 image_revision = 0;

    void truncate(std::size_t count);
};

/// Throws Error for a stream that is not finished, unless it is only a `draft` for a listing.
std::shared_ptr<const Image> assemble(const Stream& code, bool draft = false);

/// Takes back what has been added to a stream if an exception leaves the scope.
class Undo {
public:
    explicit Undo(const Stream& code) : body_(code.body()), count_(body_.items.size()) {}
    Undo(const Undo&) = delete;
    Undo& operator=(const Undo&) = delete;
    ~Undo() {
        if (std::uncaught_exceptions() > exceptions_)
            body_.truncate(count_);
    }

private:
    Stream::Body& body_;
    std::size_t count_;
    int exceptions_ = std::uncaught_exceptions();
};

} // namespace cellar::synth
