// Runs one core by turns in the interpreter and in compiled code, and decides what to compile.
#pragma once

#include "engine/jit/code_map.h"
#include "engine/jit/library.h"

namespace cellar::jit {

/// The core that a runner drives. Its interpreter must tell the runner of branches and stores.
class Client {
public:
    virtual u32 pc() const = 0;
    /// The switches for code generation. When `thorough`, it may search memory to decide them.
    virtual u32 variant(bool thorough) = 0;

protected:
    ~Client() = default;
};

class Runner {
public:
    /// `state` is the guest's registers, and whatever else compiled code may change. For the last two, see Memory and
    /// Transaction.
    Runner(const Guest& guest, Library& library, Client& client, std::span<u8> state, u8* memory,
           const std::atomic<u8>* pages = nullptr, void* outside = nullptr);

    /// For the interpreter: control has gone from a branch to another instruction. Returns true if it should now let
    /// the runner look.
    bool branched(u32 from, u32 to) {
        profile_.count(from, to);
        return warm(to) || (code_.worth_entering(to) && !redoing_);
    }
    /// For the interpreter: the quick version of this instruction would have raised doubt.
    void needs_care(u32 pc) { profile_.at(pc).careful = true; }
    void see_operand(u32 pc, Quad value) { profile_.see_operand(pc, value); }
    /// For the interpreter: a store has changed this quadword.
    void changed(u32 address) {
        if (code_.may_hold(address)) [[unlikely]]
            note_rewrite(address);
    }
    void interpreted(i64 instructions);

    void overwritten(u32 address, u32 size) { code_.overwritten(address, size); }
    void suspect_everything() { code_.suspect_everything(); }
    void reset();

    /// Does the housekeeping, and says whether there is compiled code to run from the client's address.
    bool prepare();

    struct Result {
        i64 instructions;
        u32 pc;
    };
    /// Runs one transaction, of about `budget` instructions. If that fails it has no effect, and returns none.
    /// No other thread may touch the memory meanwhile.
    Result run(i64 budget, host::FloatMode& mode);
    /// How many instructions the interpreter must run before compiled code may again.
    i64 redoing() const { return redoing_; }

private:
    /// Counts an arrival. At some counts it is worth asking the library.
    bool warm(u32 pc) {
        const bool due = (++profile_.at(pc).heat & lookup_mask_) == 0;
        if (due)
            wanted_ = pc;
        return due;
    }
    void note_rewrite(u32 address);
    void seek_code(u32 pc);
    void adopt(const CompiledPointer& compiled);
    void forgive_rewrites(const Region& region);
    void follow_variant(bool thorough);
    void consider_compiling(u32 pc);
    bool compile_from(u32 seed, const Region* replaced = nullptr);
    bool code_changed() const;
    void roll_back();

    const Guest& guest_;
    Library& library_;
    Client& client_;
    std::span<u8> state_;
    u8* bytes_;
    const Memory memory_;
    const u32 lookup_mask_;

    Profile profile_;
    CodeMap code_;
    engine::SparseArray<Transaction> transaction_{1};
    engine::Pages checkpoint_;
    u32 variant_ = 0;
    u64 generation_ = 0;
    /// Regions that the profile has learnt from.
    std::unordered_set<u64> known_;

    i64 redoing_ = 0;
    /// A transaction has failed since the installed regions were last compared with the profile.
    bool failed_ = false;
    bool rewritten_ = false;
    /// An address at which to ask the library.
    std::optional<u32> wanted_;
    /// The latest jump from one region straight into another: the size of the first, and the address.
    std::pair<std::size_t, u32> hop_{};
    /// Recent work outside compiled code, in interpreted instructions.
    i64 debt_ = 0;
    i64 allowance_ = 0;
};

} // namespace cellar::jit
