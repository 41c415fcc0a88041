// Pack and unpack: one function describes a type's state, and serves in both directions.
//
// The bytes do not depend on the machine. A lone integer takes seven bits a byte, so `long` and `size_t` may have
// another width at the other end. A run of numbers states their width once, and is little-endian.
#pragma once

#include <cellar/error.h>
#include <cellar/offload/buffer.h>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <typeinfo>
#include <variant>

#pragma GCC visibility push(default)
namespace cellar::offload {

class Pup;

namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Parts>
inline constexpr bool is_a<Template<Parts...>, Template> = true;

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::same_as<T, bool> && !std::same_as<T, long double> && sizeof(T) <= 8;
template <class T>
concept Sequence = requires(T& items) { std::begin(items) != std::end(items); };
template <class T>
concept Numbers = requires(T& items) { std::size(items); } && requires(T& items) { std::data(items); } &&
                  Number<std::remove_reference_t<decltype(*std::data(std::declval<T&>()))>>;
template <class T>
concept Resizable = requires(T& items) { items.resize(0); };
template <class T>
concept HasPup = requires(T& value, Pup& p) { value.pup(p); };
template <class T>
concept HasFreePup = requires(T& value, Pup& p) { pup(p, value); };

} // namespace detail

/// Give a type `void pup(Pup& p) { p(first, second); }`, or a free `void pup(Pup&, Type&)` in its namespace.
/// Unpacking checks every length and range, and throws Error.
class Pup {
public:
    /// Measures, and copies nothing.
    Pup() = default;
    /// Packs, reusing the room of `storage`.
    explicit Pup(Bytes&& storage);
    /// Unpacks.
    explicit Pup(std::span<const std::byte> bytes);

    bool measuring() const { return mode_ == Mode::measure; }
    bool unpacking() const { return mode_ == Mode::unpack; }
    /// The bytes measured, packed or unpacked so far.
    std::size_t size() const { return at_; }
    /// Ends packing.
    Bytes take();
    /// Ends unpacking, and throws if bytes are left.
    void finish() const;

    template <class... T>
    void operator()(T&&... values) {
        (item(values), ...);
    }
    template <class T>
    Pup& operator|(T& value) {
        item(value);
        return *this;
    }

    /// Bytes as they are.
    void raw(void* data, std::size_t size) {
        if (size > room_ - at_) [[unlikely]]
            make_room(size);
        if (size != 0 && !measuring())
            unpacking() ? std::memcpy(data, bytes_ + at_, size) : std::memcpy(bytes_ + at_, data, size);
        at_ += size;
    }

    /// A large run of numbers that stays in its container, for the runtime to move without a copy.
    struct Attachment {
        std::span<std::byte> bytes;
        void* container = nullptr;
        const std::type_info* type = nullptr;
    };
    using Attachments = std::vector<Attachment>;

    /// Has `argument` list attachments. Unpacking may take the memory of `spent` ones, which needs no clearing.
    void attach_to(Attachments* attachments, std::span<const Attachment> spent = {}) {
        attachments_ = attachments, spent_ = spent;
    }
    /// For a value that stays in place, unread, until its attachments have been moved.
    template <class T>
    void argument(T& value) {
        if constexpr (detail::Numbers<T> && detail::Resizable<T> && !detail::HasPup<T>)
            if (attachments_ && attach(value))
                return;
        item(value);
    }

    [[noreturn]] static void refuse(const char* reason);

private:
    enum class Mode : std::uint8_t { measure, pack, unpack };
    static constexpr std::size_t least_attachment = 16384;
    static constexpr unsigned deepest = 1000;

    void make_room(std::size_t size);
    void varint(std::uint64_t& value);
    /// Passes a container's size. Each item takes a byte or more, which bounds what a damaged size can allocate.
    std::size_t length(std::size_t count);
    void numbers(void* data, std::size_t count, unsigned width);
    void integers(void* data, std::size_t count, unsigned width, bool is_signed);

    template <class T>
    bool attach(T& items) {
        std::size_t count = items.size() * sizeof(items[0]) >= least_attachment ? items.size() : 0;
        item(count);
        if (count == 0)
            return false;
        for (const Attachment& spent : spent_)
            if (items.size() != count && *spent.type == typeid(T) && static_cast<T*>(spent.container)->size() == count)
                std::swap(items, *static_cast<T*>(spent.container));
        items.resize(count);
        attachments_->push_back({std::as_writable_bytes(std::span(items)), &items, &typeid(T)});
        return true;
    }

    template <class T>
    void item(T& value) {
        using detail::is_a;
        if constexpr (std::is_const_v<T>) {
            if (unpacking())
                refuse("a const value cannot be unpacked");
            item(const_cast<std::remove_const_t<T>&>(value));
        } else if constexpr (detail::HasPup<T> || detail::HasFreePup<T>) {
            user_type(value);
        } else if constexpr (std::same_as<T, bool> || std::is_enum_v<T>) {
            renamed(value);
        } else if constexpr (detail::Number<T>) {
            number(value);
        } else if constexpr (is_a<T, std::optional> || is_a<T, std::unique_ptr> || is_a<T, std::shared_ptr>) {
            maybe(value);
        } else if constexpr (is_a<T, std::variant>) {
            variant(value, std::make_index_sequence<std::variant_size_v<T>>());
        } else if constexpr (requires { typename T::key_type; }) {
            keyed(value);
        } else if constexpr (detail::Sequence<T>) {
            sequence(value);
        } else if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply(*this, value);
        } else if constexpr (requires { T(value.real(), value.imag()); }) {
            rebuilt(value, value.real(), value.imag());
        } else if constexpr (requires { typename T::period; }) {
            rebuilt(value, value.count());
        } else {
            static_assert(std::is_empty_v<T>, "This type cannot travel between processes. Give it "
                                              "`void pup(Pup&)`; in place of a pointer, use a value or a Ref.");
        }
    }

    template <class T>
    void user_type(T& value) {
        // Only a user's type can contain itself, so this bounds the stack.
        if (depth_ == deepest) {
            if (measuring())
                return;
            refuse("values are nested over 1000 deep; keep a long chain in a container");
        }
        ++depth_;
        if constexpr (detail::HasPup<T>)
            value.pup(*this);
        else
            pup(*this, value);
        --depth_;
    }

    template <class T>
    void renamed(T& value) {
        using Plain = std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<std::uint8_t>>;
        auto plain = unpacking() ? typename Plain::type{} : static_cast<typename Plain::type>(value);
        item(plain);
        if (unpacking())
            value = static_cast<T>(plain);
    }

    template <class T, class... Parts>
    void rebuilt(T& value, Parts... parts) {
        (item(parts), ...);
        if (unpacking())
            value = T(parts...);
    }

    template <class T>
    void number(T& value) {
        if constexpr (std::is_floating_point_v<T> || sizeof(T) == 1) {
            numbers(&value, 1, sizeof(T));
        } else {
            // The sign goes in the lowest bit, so that small negative numbers are short. wchar_t's sign varies.
            constexpr bool has_sign = std::is_signed_v<T> && !std::same_as<T, wchar_t>;
            auto bits = unpacking() ? 0 : static_cast<std::uint64_t>(static_cast<std::make_unsigned_t<T>>(value));
            if constexpr (has_sign)
                if (!unpacking())
                    bits = value < 0 ? static_cast<std::uint64_t>(~value) << 1 | 1 : bits << 1;
            varint(bits);
            if (!unpacking())
                return;
            if (bits > std::numeric_limits<std::make_unsigned_t<T>>::max())
                refuse("an integer is too large for its type on this machine; use a type of fixed width");
            value = static_cast<T>(has_sign ? bits >> 1 ^ -(bits & 1) : bits);
        }
    }

    template <class T>
    void maybe(T& holder) {
        using Held = std::remove_cvref_t<decltype(*holder)>;
        static_assert(!std::is_polymorphic_v<Held> || std::is_final_v<Held>,
                      "A derived object would be sliced. Use a std::variant, or make the class final.");
        bool present = static_cast<bool>(holder);
        item(present);
        if (unpacking()) {
            holder.reset();
            if constexpr (detail::is_a<T, std::optional>) {
                if (present)
                    holder.emplace();
            } else if (present) {
                holder = std::make_unique<Held>();
            }
        }
        if (present)
            item(const_cast<Held&>(*holder));
    }

    template <class T, std::size_t... Choice>
    void variant(T& value, std::index_sequence<Choice...> /*choices*/) {
        std::size_t chosen = value.index();
        item(chosen);
        if (chosen >= sizeof...(Choice))
            refuse("a variant holds none of its types");
        ((chosen == Choice ? item(unpacking() ? value.template emplace<Choice>() : std::get<Choice>(value)) : void()),
         ...);
    }

    template <class... T>
    void member(T&... parts) {
        const std::size_t before = at_;
        (item(parts), ...);
        if (std::byte filler{}; at_ == before)
            raw(&filler, 1);
    }

    template <class T>
    void keyed(T& items) {
        std::size_t count = length(items.size());
        if (!unpacking()) {
            for (auto& entry : items)
                member(entry);
            return;
        }
        for (items.clear(); count != 0; --count) {
            typename T::key_type key{};
            if constexpr (requires { typename T::mapped_type; }) {
                typename T::mapped_type mapped{};
                member(key, mapped);
                items.emplace_hint(items.end(), std::move(key), std::move(mapped));
            } else {
                member(key);
                items.emplace_hint(items.end(), std::move(key));
            }
        }
    }

    template <class T>
    void sequence(T& items) {
        static_assert(!requires { items.remove_prefix(0); }, "A view cannot travel. Use a std::string.");
        const auto had = static_cast<std::size_t>(std::distance(std::begin(items), std::end(items)));
        const std::size_t count = length(had);
        if (count != had) {
            if constexpr (detail::Resizable<T>)
                items.resize(count);
            else
                refuse("an array of fixed size has another size here");
        }
        if constexpr (detail::Numbers<T>) {
            using Item = std::remove_reference_t<decltype(*std::data(items))>;
            void* data = const_cast<std::remove_const_t<Item>*>(std::data(items));
            std::is_integral_v<Item> ? integers(data, count, sizeof(Item), std::is_signed_v<Item>)
                                     : numbers(data, count, sizeof(Item));
        } else {
            for (auto&& entry : items) {
                if constexpr (requires { items.flip(); }) {
                    bool bit = entry;
                    item(bit);
                    if (unpacking())
                        entry = bit;
                } else {
                    member(entry);
                }
            }
        }
    }

    Mode mode_ = Mode::measure;
    unsigned depth_ = 0;
    std::byte* bytes_ = nullptr;
    std::size_t at_ = 0;
    std::size_t room_ = SIZE_MAX;
    Bytes storage_;
    Attachments* attachments_ = nullptr;
    std::span<const Attachment> spent_;
};

template <class... T>
Bytes pack(const T&... values) {
    Pup p{Bytes()};
    p(values...);
    return p.take();
}

/// Throws Error unless the bytes are exactly these values.
template <class... T>
void unpack(std::span<const std::byte> bytes, T&... values) {
    Pup p(bytes);
    p(values...);
    p.finish();
}

} // namespace cellar::offload
#pragma GCC visibility pop
