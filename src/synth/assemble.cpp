// From a stream's items to its words: the optional passes, then addresses, then labels.
#include "synth/passes.h"

#include <algorithm>
#include <map>

namespace cellar::synth {
namespace {

constexpr u32 unbound = UINT32_MAX;
constexpr u32 origin_alignment = 128;

u32 room_for(const Item& item, u32 offset) {
    return item.form == Item::label ? 0 : item.form == Item::alignment ? -offset & (item.word - 1) : instruction_size;
}

class Assembler {
public:
    Assembler(const Stream& code, bool draft)
        : scope_(*code.body().scope), backend_(scope_.backend), items_(&code.body().items),
          label_count_(scope_.labels.size()), draft_(draft) {}

    std::shared_ptr<const Image> finish() {
        check_labels();
        const bool hinted = backend_.local_size && has_likely_;
        if (scope_.options.allocate || scope_.options.schedule || hinted)
            run_passes();
        auto image = std::make_shared<Image>(backend_);
        lay_out(*image);
        fill(*image);
        image->storage = scope_.storage;
        image->buffers = scope_.buffers;
        return image;
    }

private:
    void check_labels() {
        std::vector<bool> bound(label_count_), used(label_count_);
        for (const Item& item : *items_) {
            if (item.form == Item::label)
                bound[item.word] = true;
            for (unsigned slots = item.labels; slots; slots &= slots - 1)
                used[item.ids[std::countr_zero(slots)]] = true;
            has_likely_ |= item.likely;
        }
        for (u32 id = exit_label + 1; id < label_count_ && !draft_; ++id)
            if (used[id] && !bound[id])
                refuse("the label '{}', made at {}, is used but never bound. Add it to the stream where it belongs",
                       scope_.labels[id].name, scope_.labels[id].where);
    }

    void run_passes() {
        name_distances();
        if (scope_.options.allocate)
            slots_ = allocate_registers(scope_, own_, label_count_);
        backend_.place_hints(own_, [this] { return Label{new_label(), &scope_}; });
        if (scope_.options.schedule)
            schedule(backend_, own_, label_count_);
        items_ = &own_;
    }

    u32 new_label() { return label_count_++; }

    /// Copies the items, with a label for each distance that was given as a number, so that code may move.
    void name_distances() {
        u32 end = 0;
        for (const Item& item : *items_)
            end += room_for(item, end);
        std::vector<Item> items = *items_;
        std::map<u32, u32> labels;
        u32 offset = 0;
        for (Item& item : items) {
            if (item.is_instruction() && !(item.word & backend_.forms[item.form].absolute_bit)) {
                for (const Field& field : backend_.forms[item.form].fields) {
                    if (field.kind != Field::Kind::distance || label_in(item, field))
                        continue;
                    const u32 sign = -field.least, place = offset + ((extract(field, item.word) ^ sign) - sign);
                    if (place > end)
                        continue;
                    u32& label = labels[place];
                    label = label ?: new_label();
                    item.word &= ~deposit(field, ~0U);
                    item.labels |= 1 << field.slot;
                    item.ids[field.slot] = label;
                }
            }
            offset += room_for(item, offset);
        }
        offset = 0;
        auto label = labels.begin();
        for (const Item& item : items) {
            for (; label != labels.end() && label->first <= offset; ++label)
                own_.push_back(label_item(label->second));
            own_.push_back(item);
            offset += room_for(item, offset);
        }
        for (; label != labels.end(); ++label)
            own_.push_back(label_item(label->second));
    }

    void lay_out(Image& image) {
        offsets_.assign(label_count_, unbound);
        u64 size = offsets_[entry_label] = 0;
        for (const Item& item : *items_) {
            if (item.form == Item::label) {
                offsets_[item.word] = size;
                if (item.word < scope_.labels.size())
                    image.symbols.push_back({scope_.labels[item.word].name, static_cast<u32>(size)});
            }
            size += room_for(item, size);
        }
        offsets_[exit_label] = size;
        image.symbols.push_back({"exit", static_cast<u32>(size)});
        backend_.add_exit(exit_);
        size += exit_.size() * instruction_size;
        image.words.reserve(size / instruction_size);

        if (backend_.local_size) {
            const u64 needed = (size + u64{slots_} * slot_size + origin_alignment - 1) & -u64{origin_alignment};
            if (needed + scope_.local_top <= backend_.local_size)
                image.origin = backend_.local_size - needed;
            else if (!draft_)
                refuse("{} bytes of code and {} of data do not fit in the {} KiB of local store. Use loops, or smaller "
                       "buffers",
                       needed, scope_.local_top, backend_.local_size / 1024);
        }
        image.exit = image.origin + offsets_[exit_label];
        for (Image::Symbol& symbol : image.symbols)
            symbol.address += image.origin;
    }

    void fill(Image& image) const {
        for (const std::vector<Item>* part : {items_, &std::as_const(exit_.body().items)}) {
            for (const Item& item : *part) {
                const u32 offset = image.words.size() * instruction_size;
                if (item.form <= Item::data)
                    image.words.push_back(item.labels ? resolve(item, offset, image.origin) : item.word);
                else
                    for (u32 at = 0; at < room_for(item, offset); at += instruction_size)
                        image.words.push_back(backend_.padding(offset + at));
            }
        }
    }

    u32 resolve(const Item& item, u32 offset, u32 origin) const {
        const Form& form = backend_.forms[item.form];
        u32 word = item.word;
        for (const Field& field : form.fields) {
            const u32 label = label_in(item, field);
            if (!label || offsets_[label] == unbound)
                continue;
            const i64 value = i64{offsets_[label]} + (field.kind == Field::Kind::address ? origin : -i64{offset});
            // A hint changes no result, and one that the passes have moved out of reach is nobody's mistake.
            if (!fits(field, value) && form.effect == Effect::hint && items_ == &own_)
                return backend_.fillers[form.pipe].word;
            if (!fits(field, value) && !draft_)
                refuse("instruction {}, {}, cannot reach {} bytes to its label: the limit is {}. Move them closer, or "
                       "branch around a jump",
                       offset / instruction_size, form.name, value, value < 0 ? field.least : field.most);
            word |= deposit(field, value);
        }
        return word;
    }

    const Scope& scope_;
    const Backend& backend_;
    /// The stream's, until a pass needs a copy.
    const std::vector<Item>* items_;
    std::vector<Item> own_;
    Stream exit_{backend_};
    u32 label_count_;
    bool draft_;
    bool has_likely_ = false;
    u32 slots_ = 0;
    /// By label.
    std::vector<u32> offsets_;
};

} // namespace

std::shared_ptr<const Image> assemble(const Stream& code, bool draft) {
    Stream::Body& body = code.body();
    if (body.image && body.image_revision == code.revision())
        return body.image;
    if (draft)
        return Assembler(code, true).finish();
    if (body.open_loops)
        refuse("a loop of this stream is still open. Let its body run to the end, and leave it by a branch to `done` "
               "instead of `break`");
    body.image = Assembler(code, false).finish();
    body.image_revision = code.revision();
    return body.image;
}

} // namespace cellar::synth
