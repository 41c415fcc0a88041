// List scheduling for an in-order core with two pipes, whose instructions pair if the first pipe's is at an even word.
//
// Each cycle takes, for each pipe, the ready instruction with the longest chain of latencies after it. A filler beside
// an instruction that issues alone costs no cycle, so one is added wherever the next pair would otherwise be misplaced.
// Every block starts at an even word.
#include "synth/passes.h"

#include <algorithm>
#include <map>

namespace cellar::synth {
namespace {

/// The work grows with the square of this.
constexpr std::size_t longest_block = 1024;
/// A hint is issued as soon as it can be, but must stay within reach of its branch.
constexpr std::size_t furthest_hoist = 48;
constexpr int urgent = 1 << 20;

struct Node {
    Item item;
    const Form* form;
    /// Labels that no branch goes to move with it.
    std::vector<Item> labels;
    /// Later instructions, each with the cycles that it must leave after this one.
    std::vector<std::pair<u32, int>> followers;
    unsigned waits_for = 0;
    int height = 0;
    int ready = 0;
};

class Scheduler {
public:
    explicit Scheduler(const Backend& backend) : backend_(backend) {}

    std::vector<Item> run(const std::vector<Item>& items, std::size_t label_count) {
        // A hint's first operand only names its branch. Any other use of a label may bring control there.
        std::vector<bool> reached(label_count);
        for (const Item& item : items)
            for (unsigned slots = item.labels & ~(effect_of(backend_, item) == Effect::hint ? 1 : 0); slots;
                 slots &= slots - 1)
                reached[item.ids[std::countr_zero(slots)]] = true;

        std::vector<Item> labels;
        for (const Item& item : items) {
            const Effect effect = effect_of(backend_, item);
            if (item.form == Item::label && !reached[item.word]) {
                labels.push_back(item);
            } else if (!item.is_instruction()) {
                flush(item.form == Item::label);
                out_.insert(out_.end(), labels.begin(), labels.end());
                labels.clear();
                out_.push_back(item);
                odd_ = item.form == Item::data ? !odd_ : odd_ && (item.form == Item::label || item.word == 4);
            } else if (effect != Effect::padding) {
                if (nodes_.size() >= (effect == Effect::hint ? furthest_hoist : longest_block))
                    flush(true);
                nodes_.push_back({item, &backend_.forms[item.form], std::exchange(labels, {})});
                if (is_branch(effect) || effect == Effect::barrier)
                    flush(true);
            }
        }
        flush(false);
        out_.insert(out_.end(), labels.begin(), labels.end());
        return std::move(out_);
    }

private:
    void order(u32 before, u32 after, int cycles) {
        if (before == after)
            return;
        nodes_[before].followers.emplace_back(after, cycles);
        ++nodes_[after].waits_for;
    }

    struct Users {
        std::optional<u32> writer;
        std::vector<u32> readers;
    };
    using Registers = std::map<std::pair<const Bank*, u32>, Users>;

    void use(Users& users, u32 node, bool writing) {
        if (users.writer)
            order(*users.writer, node, writing ? 1 : nodes_[*users.writer].form->latency);
        if (!writing)
            return users.readers.push_back(node);
        for (const u32 reader : users.readers)
            order(reader, node, 0);
        users = {node};
    }

    /// A load or store, or something that must keep its place among them. Two with the same base and different offsets
    /// cannot meet, since an offset counts whole registers.
    struct Access {
        u32 node;
        bool writes;
        /// The register, and the instruction that gave it its value.
        std::optional<std::pair<u32, std::optional<u32>>> base;
        std::optional<u32> offset;

        bool may_meet(const Access& other) const {
            return (writes || other.writes) &&
                   (!offset || !other.offset || base != other.base || offset == other.offset);
        }
    };

    Access access_of(u32 n, Registers& registers) const {
        const auto& [item, form] = std::pair(nodes_[n].item, nodes_[n].form);
        Access access{n, form->effect != Effect::load};
        if (form->effect == Effect::outside || item.labels)
            return access;
        for (const Field& field : std::span(form->fields).subspan(1)) {
            const u32 value = field.extract(item.word);
            if (field.bank)
                access.base = {value, registers[{field.bank, value}].writer};
            else if (field.kind == Field::Kind::address)
                access.offset = value & -sizeof(Quadword);
            else if (field.kind != Field::Kind::distance)
                access.offset = value;
        }
        return access;
    }

    void find_dependences() {
        Registers registers;
        Users hints;
        std::vector<Access> accesses;
        for (u32 n = 0; n < nodes_.size(); ++n) {
            const Form& form = *nodes_[n].form;
            if (form.effect == Effect::load || form.effect == Effect::store || form.effect == Effect::outside) {
                const Access access = access_of(n, registers);
                for (const Access& earlier : accesses)
                    if (access.may_meet(earlier))
                        order(earlier.node, n, 1);
                // What follows will wait for this one, and so for all before it.
                if (access.writes && !access.offset)
                    accesses.clear();
                accesses.push_back(access);
            } else if (form.effect == Effect::hint) {
                use(hints, n, true);
            } else if (form.effect != Effect::none) {
                for (u32 before = 0; before < n; ++before)
                    order(before, n, 0);
            }
            for (const bool writing : {false, true})
                for (const Field& field : form.fields)
                    if (writing ? field.writes : field.reads)
                        use(registers[{field.bank, field.extract(nodes_[n].item.word)}], n, writing);
        }
        for (std::size_t n = nodes_.size(); n-- > 0;) {
            Node& node = nodes_[n];
            node.height = node.form->latency;
            for (const auto& [follower, cycles] : node.followers)
                node.height = std::max(node.height, nodes_[follower].height % urgent + cycles);
            node.height += node.form->effect == Effect::hint ? urgent : 0;
        }
    }

    /// Takes the best instruction that the pipe can issue in this cycle, if any.
    const Node* issue(unsigned pipe, int cycle) {
        auto best = candidates_.end();
        for (auto it = candidates_.begin(); it != candidates_.end(); ++it)
            if (const Node& node = nodes_[*it]; node.form->pipe == pipe && node.ready <= cycle &&
                                                (best == candidates_.end() || node.height > nodes_[*best].height))
                best = it;
        if (best == candidates_.end())
            return nullptr;
        const Node& node = nodes_[*best];
        candidates_.erase(best);
        for (const auto& [follower, cycles] : node.followers) {
            nodes_[follower].ready = std::max(nodes_[follower].ready, cycle + cycles);
            if (--nodes_[follower].waits_for == 0)
                candidates_.push_back(follower);
        }
        return &node;
    }

    void emit(const Node& node) {
        out_.insert(out_.end(), node.labels.begin(), node.labels.end());
        out_.push_back(node.item);
        odd_ = !odd_;
    }

    /// Makes the next word an even one, by giving a partner to the latest instruction that issued alone.
    void make_even() {
        if (std::exchange(odd_, false))
            out_.insert(partner_ ? out_.begin() + partner_->first : out_.end(),
                        backend_.fillers[partner_ ? partner_->second : 1]);
        partner_.reset();
    }

    void flush(bool end_even) {
        if (nodes_.empty())
            return;
        find_dependences();
        for (u32 n = 0; n < nodes_.size(); ++n)
            if (nodes_[n].waits_for == 0)
                candidates_.push_back(n);
        for (int cycle = 0; !candidates_.empty(); ++cycle) {
            const Node* first = issue(0, cycle);
            const Node* second = first && first->form->occupancy > 1 ? nullptr : issue(1, cycle);
            if (first && second)
                make_even();
            if (second && !first)
                partner_ = {out_.size(), 0};
            for (const Node* node : {first, second})
                if (node)
                    emit(*node);
            if (first && !second)
                partner_ = {out_.size(), 1};
            cycle += first ? first->form->occupancy - 1 : 0;
        }
        if (end_even)
            make_even();
        partner_.reset();
        nodes_.clear();
    }

    const Backend& backend_;
    std::vector<Item> out_;
    bool odd_ = false;
    /// Where a filler may go for nothing, and for which pipe.
    std::optional<std::pair<std::ptrdiff_t, unsigned>> partner_;
    std::vector<Node> nodes_;
    std::vector<u32> candidates_;
};

} // namespace

void schedule(const Backend& backend, std::vector<Item>& items, std::size_t label_count) {
    items = Scheduler(backend).run(items, label_count);
}

} // namespace cellar::synth
