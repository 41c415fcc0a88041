// From a stream's items to its words: the optional passes, then addresses, then labels.
#include "synth/passes.h"

#include <algorithm>
#include <map>

namespace cellar::synth {
namespace {

constexpr u32 unbound = UINT32_MAX;
constexpr u32 origin_alignment = 128;

u32 room_for(const auto& item, u32 offset) {
    return item.form == Item::label ? 0 : item.form == Item::alignment ? -offset & (item.word - 1) : instruction_size;
}

class Assembler {
public:
    Assembler(const Stream& code, bool draft)
        : scope_(*code.body().scope), backend_(scope_.backend), items_(&code.body().items),
          label_count_(scope_.labels.size()), draft_(draft) {}

    std::shared_ptr<const Image> finish() {
        const bool hinted = backend_.local_size && items_->has_likely();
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
    void run_passes() {
        std::vector<Item> items = name_distances(items_->items());
        if (scope_.options.allocate)
            slots_ = allocate_registers(scope_, items, label_count_);
        backend_.place_hints(items, [this] { return Label{new_label(), &scope_}; });
        if (scope_.options.schedule)
            schedule(backend_, items, label_count_);
        items_ = &(own_ = Tape(items));
    }

    u32 new_label() { return label_count_++; }

    /// Gives each distance that was a number a label, so that code may move.
    std::vector<Item> name_distances(std::vector<Item> items) {
        u32 end = 0;
        for (const Item& item : items)
            end += room_for(item, end);
        std::map<u32, u32> labels;
        u32 offset = 0;
        for (Item& item : items) {
            if (item.is_instruction() && !(item.word & backend_.forms[item.form].absolute_bit)) {
                for (const Field& field : backend_.forms[item.form].fields) {
                    if (field.kind != Field::Kind::distance || label_in(item, field))
                        continue;
                    const u32 sign = -field.least, place = offset + ((field.extract(item.word) ^ sign) - sign);
                    if (place > end)
                        continue;
                    u32& label = labels[place];
                    label = label ?: new_label();
                    item.word &= ~field.deposit(~0U);
                    item.labels |= 1 << field.slot;
                    item.ids[field.slot] = label;
                }
            }
            offset += room_for(item, offset);
        }
        offset = 0;
        std::vector<Item> named;
        auto label = labels.begin();
        for (const Item& item : items) {
            for (; label != labels.end() && label->first <= offset; ++label)
                named.push_back(label_item(label->second));
            named.push_back(item);
            offset += room_for(item, offset);
        }
        for (; label != labels.end(); ++label)
            named.push_back(label_item(label->second));
        return named;
    }

    void lay_out(Image& image) {
        offsets_.assign(label_count_, unbound);
        u64 size = offsets_[entry_label] = 0;
        for (const Tape::Head& item : items_->heads()) {
            if (item.form == Item::label) [[unlikely]] {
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
        image.words.resize(size / instruction_size);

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
        u32 offset = 0;
        const auto put = [&offset, words = image.words.data()](u32 word) {
            words[offset / instruction_size] = word;
            offset += instruction_size;
        };
        for (const Tape* part : {items_, &std::as_const(exit_.body().items)}) {
            for (auto item = part->begin(), end = part->end(); item != end; ++item) {
                if (item.head->labels)
                    put(resolve(*item, offset, image.origin));
                else if (item.head->form <= Item::data)
                    put(item.head->word);
                else
                    for (u32 room = room_for(*item.head, offset); room > 0; room -= instruction_size)
                        put(backend_.padding(offset));
            }
        }
    }

    u32 resolve(const Item& item, u32 offset, u32 origin) const {
        const Form& form = backend_.forms[item.form];
        u32 word = item.word;
        for (const Field& field : form.fields) {
            const u32 label = label_in(item, field);
            if (!label || (draft_ && offsets_[label] == unbound))
                continue;
            if (offsets_[label] == unbound)
                refuse("the label '{}', made at {}, is used but never bound. Add it to the stream where it belongs",
                       scope_.labels[label].name, scope_.labels[label].where);
            const i64 value = i64{offsets_[label]} + (field.kind == Field::Kind::address ? origin : -i64{offset});
            // A hint changes no result, and one that the passes have moved out of reach is nobody's mistake.
            if (!field.fits(value) && form.effect == Effect::hint && items_ == &own_)
                return backend_.fillers[form.pipe].word;
            if (!field.fits(value) && !draft_)
                refuse("instruction {}, {}, cannot reach {} bytes to its label: the limit is {}. Move them closer, or "
                       "branch around a jump",
                       offset / instruction_size, form.name, value, value < 0 ? field.least : field.most);
            word |= field.deposit(value);
        }
        return word;
    }

    const Scope& scope_;
    const Backend& backend_;
    /// The stream's, until a pass needs a copy.
    const Tape* items_;
    Tape own_;
    Stream exit_{backend_};
    u32 label_count_;
    bool draft_;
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
