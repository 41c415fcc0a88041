// Saving and restoring an SPE.
//
// A snapshot is "CELLARSP", a 32-bit version, the fields in the order of Element::archive, and the XXH3 hash of all
// that. Numbers are little-endian, and a register's bytes are reversed. Users keep snapshots: a change of layout needs
// a new version, and a reader for the old one.
#include "machine/fault.h"
#include "machine/spu/element.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace cellar::spu {
namespace {

constexpr std::array<char, 8> magic{'C', 'E', 'L', 'L', 'A', 'R', 'S', 'P'};
constexpr u32 version = 1;

[[noreturn]] void damaged() {
    machine::refuse("this is not a whole saved SPE: give exactly the bytes that save returned");
}

/// Passes each field's bytes to the derived class.
struct Archive {
    virtual ~Archive() = default;
    virtual void bytes(std::span<u8> field) = 0;

    void operator()(auto&... fields) { (field(fields), ...); }
    void require(bool condition) const {
        if (!condition)
            damaged();
    }

    void field(auto& plain) { bytes({reinterpret_cast<u8*>(&plain), sizeof plain}); }
    void field(bool& flag) {
        u8 byte = flag;
        field(byte);
        flag = byte != 0;
    }
    void field(std::optional<u32>& maybe) {
        bool present = maybe.has_value();
        u32 value = maybe.value_or(0);
        (*this)(present, value);
        maybe = present ? std::optional(value) : std::nullopt;
    }
};

struct Writer : Archive {
    static constexpr bool loading = false;
    std::vector<u8> out;
    void bytes(std::span<u8> field) override { out.insert(out.end(), field.begin(), field.end()); }
};

struct Reader : Archive {
    static constexpr bool loading = true;
    std::span<const u8> in;
    void bytes(std::span<u8> field) override {
        require(field.size() <= in.size());
        std::ranges::copy(in.first(field.size()), field.begin());
        in = in.subspan(field.size());
    }
};

struct Eraser : Archive {
    static constexpr bool loading = true;
    void bytes(std::span<u8> field) override { std::ranges::fill(field, 0); }
};

u64 hash(std::span<const u8> bytes) { return llvm::xxh3_64bits(llvm::ArrayRef(bytes.data(), bytes.size())); }

} // namespace

template <class Direction>
void Element::archive(Direction& archive, bool with_incoming) {
    State& state = core_.state;
    archive(state.registers, state.fpscr, state.latches, state.pc, state.srr0, state.interrupts_enabled);
    archive(core_.reads_flags, core_.instructions, core_.clock);
    archive.require(!((state.pc | state.srr0) & ~pc_mask) && core_.clock >= 0 && core_.clock < machine::never >> 10);
    if (!chip_.options.cycles)
        core_.clock = 0;

    events_.archive(archive);
    decrementer_.archive(archive, now());
    if (with_incoming)
        mailboxes_.inbound.archive(archive);
    mailboxes_.outbound.archive(archive);
    mailboxes_.interrupt.archive(archive);
    if (with_incoming)
        for (SignalRegister& signal : mailboxes_.signals)
            signal.archive(archive);
    mfc_.archive(archive, core_.clock);

    bool reserved = reservation_.held;
    if (archive.loading) {
        chip_.bus.release(reservation_);
        atomic_done_at_ = 0;
        link_free_at_ = {};
    }
    archive(atomic_status_, reserved, reservation_.address, reservation_.copy);
    archive.require(reservation_.address % machine::line_size == 0);
    if (archive.loading && reserved)
        chip_.bus.resume(reservation_);

    // What follows is not the program's own state, or is cleared more cheaply in another way.
    if constexpr (!std::is_same_v<Direction, Eraser>) {
        for (SignalRegister& signal : mailboxes_.signals) {
            bool or_mode = signal.or_mode;
            archive(or_mode);
            signal.or_mode = or_mode;
        }
        archive.bytes(store_.bytes());
    }
}

void Element::clear() {
    Eraser eraser;
    archive(eraser);
    store_.zero();
    start_afresh();
}

void Element::reload(const Program& program, bool keep_compiled) {
    Eraser eraser;
    archive(eraser);
    std::ranges::fill(store_.bytes(), 0);
    place(program, keep_compiled);
}

void Element::clear_context() {
    const auto kept = std::tuple(core_.reads_flags, core_.instructions, core_.clock);
    Eraser eraser;
    archive(eraser, false);
    std::tie(core_.reads_flags, core_.instructions, core_.clock) = kept;
    forget_waits();
}

std::vector<u8> Element::save() const {
    Writer writer;
    auto header = std::pair(magic, version);
    writer(header.first, header.second);
    // One function serves both directions, and a writer changes nothing.
    const_cast<Element*>(this)->archive(writer);
    u64 check = hash(writer.out);
    writer(check);
    return std::move(writer.out);
}

void Element::restore(std::span<const u8> saved) {
    refuse_if_started();
    const auto read = [this](std::span<const u8> bytes) {
        Reader reader;
        reader.in = bytes.first(bytes.size() - sizeof(u64)).subspan(sizeof magic + sizeof version);
        archive(reader);
        reader.require(reader.in.empty());
    };
    if (saved.size() < store_size || load_as<std::array<char, 8>>(saved.data()) != magic)
        damaged();
    if (const u32 found = load_as<u32>(&saved[sizeof magic]); found > version)
        machine::refuse("this saved SPE has format {}, from a newer Cellar: upgrade to read it", found);
    if (hash(saved.first(saved.size() - sizeof(u64))) != load_as<u64>(saved.last(sizeof(u64)).data()))
        damaged();
    const std::vector<u8> before = save();
    try {
        read(saved);
    } catch (const Error&) {
        read(before);
        damaged();
    }
    start_afresh();
}

} // namespace cellar::spu
