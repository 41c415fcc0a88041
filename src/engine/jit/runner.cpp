#include "engine/jit/runner.h"

#include <chrono>

namespace cellar::jit {
namespace {

/// The library is asked at every so many arrivals at an address.
constexpr u32 lookup_interval = 32;
constexpr u32 eager_lookup_interval = 2;

// Compiling takes tens of milliseconds, so it waits until slow work has added up. Compiled work pays the debt off, at a
// rate that lets slow work keep about a hundredth of the time.
constexpr i64 first_debt = -1'000'000;
constexpr i64 debt_to_compile = 100'000;
constexpr i64 debt_after_refusal = debt_to_compile - 20'000;
constexpr i64 debt_of_exit = 8;
constexpr i64 compiled_instructions_per_debt = 2048;
constexpr u32 heat_to_compile = 64;

// A program that keeps swapping its code could spend longer finding compiled code than that saves. So the search has an
// allowance, in nanoseconds, that grows with the time saved and with a tenth or so of the time spent interpreting.
constexpr i64 full_allowance = 50'000'000;
constexpr i64 interpreted_instructions_per_allowance = 4;

constexpr u32 quad_size = sizeof(U8);

} // namespace

Runner::Runner(const Guest& guest, Library& library, Client& client, std::span<u8> state, u8* memory,
               const std::atomic<u8>* pages, void* outside)
    : guest_(guest), library_(library), client_(client), state_(state), bytes_(memory), memory_(memory, pages),
      lookup_mask_((library.eager() ? eager_lookup_interval : lookup_interval) - 1), profile_(guest), code_(guest),
      checkpoint_(state.size()) {
    transaction_[0].outside = outside;
    debt_ = first_debt;
    allowance_ = full_allowance;
}

void Runner::reset() {
    code_.clear();
    profile_.clear();
    known_.clear();
    redoing_ = 0;
    failed_ = false;
    wanted_.reset();
    debt_ = first_debt;
    allowance_ = full_allowance;
}

void Runner::interpreted(i64 instructions) {
    allowance_ += instructions / interpreted_instructions_per_allowance;
    debt_ = std::min(debt_ + instructions, 2 * debt_to_compile);
    redoing_ = std::max<i64>(redoing_ - instructions, 0);
}

void Runner::note_rewrite(u32 address) {
    for (const CompiledPointer& compiled : code_.installed()) {
        for (u32 pc = address; pc < address + quad_size; pc += instruction_size) {
            if (const u32* stored = compiled->region.stored_at(pc); stored && *stored != load_as<u32>(bytes_ + pc)) {
                u8& rewrites = profile_.at(pc).rewrites;
                rewrites += rewrites < UINT8_MAX;
                rewritten_ = true;
                code_.overwritten(pc, instruction_size);
                // This is what any failed transaction stumbled on.
                redoing_ = std::min<i64>(redoing_, 1);
            }
        }
    }
    code_.refresh(memory_);
}

bool Runner::prepare() {
    const u32 pc = client_.pc();
    code_.refresh(memory_);
    follow_variant(false);
    if (library_.generation() != generation_) [[unlikely]] {
        generation_ = library_.generation();
        adopt(library_.latest());
        debt_ = std::min<i64>(debt_, 0);
    }
    if (wanted_) [[unlikely]] {
        const u32 wanted = *std::exchange(wanted_, std::nullopt);
        if (allowance_ > 0 || library_.eager())
            seek_code(wanted);
    }
    return !redoing_ && code_.worth_entering(pc);
}

void Runner::seek_code(u32 pc) {
    // After the first few looks there is seldom news, unless the program swaps its code.
    const u32 heat = profile_.at(pc).heat;
    const bool look =
        heat <= 4 * lookup_interval || (!code_.at(pc) && (code_.has_changed() || heat % (32 * lookup_interval) == 0));
    const bool due = library_.eager() ? failed_ || std::has_single_bit(heat) : debt_ >= debt_to_compile;
    const bool compile = due && !redoing_ && !library_.busy();
    if (!look && !compile)
        return;
    const auto start = std::chrono::steady_clock::now();
    if (look)
        if (const CompiledPointer found = library_.find(guest_, variant_, pc, memory_); found.get() != code_.at(pc))
            adopt(found);
    if (compile)
        consider_compiling(pc);
    const i64 spent = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    allowance_ = std::max(std::min(allowance_, full_allowance) - spent, -full_allowance / 16);
}

void Runner::follow_variant(bool thorough) {
    if (const u32 variant = client_.variant(thorough); variant != variant_) [[unlikely]] {
        variant_ = variant;
        code_.clear();
    }
}

void Runner::adopt(const CompiledPointer& compiled) {
    if (!compiled || compiled->region.guest != &guest_)
        return;
    const bool known = known_.contains(compiled->made_at);
    if (!known)
        follow_variant(true);
    if (compiled->region.variant != variant_ || !code_.install(compiled, memory_))
        return;
    if (known)
        return forgive_rewrites(compiled->region);
    constexpr std::size_t most_known = 4096;
    if (known_.size() == most_known)
        known_.clear();
    known_.insert(compiled->made_at);
    learn(profile_, compiled->region);
}

/// Code that comes back is an overlay, and worth compiling however often it is swapped.
void Runner::forgive_rewrites(const Region& region) {
    if (!std::exchange(rewritten_, false))
        return;
    for (const Block& block : region.blocks)
        for (u32 pc = block.pc; pc <= block.last_pc(); pc += instruction_size)
            profile_.at(pc).rewrites = 0;
}

void Runner::consider_compiling(u32 pc) {
    debt_ = std::min(debt_, debt_after_refusal);
    if (failed_) {
        for (const CompiledPointer& compiled : std::vector(code_.installed()))
            if (is_disproved(profile_, compiled->region) && compile_from(compiled->region.seed, &compiled->region))
                return;
        failed_ = false;
    }
    const Compiled* present = code_.at(pc);
    if (!present) {
        if (profile_.at(pc).heat >= heat_to_compile || (library_.eager() && !code_.watches(pc)))
            compile_from(pc);
    } else if (hop_.second == pc && hop_.first && profile_.at(pc).heat >= 16 * heat_to_compile &&
               hop_.first + present->size <= region_limit) {
        compile_from(pc);
    }
}

bool Runner::compile_from(u32 seed, const Region* replaced) {
    if (guest_.instruction_at(memory_, seed, variant_).flow == Flow::outside)
        return false;
    follow_variant(true);
    const auto covered = [&](u32 pc) {
        if (!code_.watches(pc) || (replaced && replaced->stored_at(pc)))
            return Covered::no;
        return code_.at(pc) ? Covered::entry : Covered::inside;
    };
    Region region = grow_region(guest_, variant_, memory_, profile_, covered, seed);
    if (region.blocks.empty() || !library_.request(std::move(region), memory_)) {
        debt_ = first_debt;
        return false;
    }
    if (library_.eager()) {
        library_.wait();
        adopt(library_.latest());
    }
    return true;
}

Runner::Result Runner::run(i64 budget, host::FloatMode& mode) {
    // Another thread may have brought new code, and news of it, since `prepare`.
    code_.refresh(memory_);
    budget = std::min(budget, longest_transaction);
    if (!guest_.shares_memory)
        std::memcpy(checkpoint_.data(), state_.data(), state_.size());
    Transaction& transaction = transaction_[0];
    transaction.budget = budget;
    transaction.pc = client_.pc();
    transaction.logged = 0;
    transaction.mode = mode;
    for (const Compiled* compiled = code_.at(transaction.pc); compiled;) {
        compiled->function(state_.data(), bytes_, &transaction);
        if (transaction.doubt || transaction.from == no_branch)
            break;
        profile_.count_at_least(transaction.from, transaction.pc, 1);
        debt_ += debt_of_exit;
        const Compiled* next = code_.at(transaction.pc);
        if (warm(transaction.pc) && next)
            hop_ = {next == compiled ? 1 : compiled->size, transaction.pc};
        compiled = transaction.budget > 0 ? next : nullptr;
    }
    mode = transaction.mode;
    const i64 ran = budget - transaction.budget;
    if (ran == 0)
        return {0, transaction.pc};
    if (!guest_.shares_memory && (host::take_trouble() || transaction.doubt || code_changed())) [[unlikely]] {
        roll_back();
        redoing_ = ran;
        failed_ = true;
        return {0, client_.pc()};
    }
    allowance_ += ran;
    if (debt_ > 0)
        debt_ -= ran / compiled_instructions_per_debt;
    return {ran, transaction.pc};
}

bool Runner::code_changed() const {
    const Transaction& transaction = transaction_[0];
    if (!code_.may_watch({transaction.addresses, transaction.logged}))
        return false;
    for (u32 n = 0; n < transaction.logged; ++n) {
        const u32 address = transaction.addresses[n];
        if (!code_.may_hold(address))
            continue;
        const U32 before = transaction.overwritten[n], now = load_as<U32>(bytes_ + address);
        for (u32 lane = 0; lane < 4; ++lane)
            if (before[lane] != now[lane] && code_.watches(address + lane * instruction_size))
                return true;
    }
    return false;
}

void Runner::roll_back() {
    const Transaction& transaction = transaction_[0];
    for (u32 n = transaction.logged; n-- > 0;)
        store_as(bytes_ + transaction.addresses[n], transaction.overwritten[n]);
    std::memcpy(state_.data(), checkpoint_.data(), state_.size());
}

} // namespace cellar::jit
