#include "offload/catalogue.h"

#include "offload/text.h"

#include <cellar/offload/portable.h>
#include <cellar/offload/readonly.h>

#include <cxxabi.h>

#include <mutex>
#include <unordered_map>

namespace cellar::offload::detail {
namespace {

struct Catalogue {
    std::mutex mutex;
    std::unordered_multimap<std::uint64_t, const Kind*> kinds;
    std::vector<ReadonlyBase*> readonlies;
    std::vector<const kernel::Code*> codes;
};

/// The catalogue, locked. It is never destroyed, because libraries leave it in any order.
struct Opened {
    static Catalogue& only() {
        static auto* catalogue = new Catalogue;
        return *catalogue;
    }
    Catalogue* operator->() const { return &only(); }
    std::lock_guard<std::mutex> lock{only().mutex};
};

/// GCC and Clang mangle names alike, though they print them differently.
std::string demangled(const std::type_info& type) {
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free);
    return name ? name.get() : type.name();
}

std::uint64_t identity(const std::type_info& type) {
    // int64_t is `long long` only where `long` is narrow.
    const std::string name = sizeof(long) == 8 ? demangled(type) : replace_all(demangled(type), "long long", "long");
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char letter : name)
        hash = (hash ^ letter) * 0x100000001b3;
    return hash;
}

std::string without_anonymous(std::string name) {
    return replace_all(replace_all(std::move(name), "(anonymous namespace)::", ""), "{anonymous}::", "");
}

std::string readable(const std::type_info& label) {
    std::string name = replace_all(without_anonymous(demangled(label)), "[abi:cxx11]", "");
    name = replace_all(replace_all(name, "cellar::offload::detail::", ""), "cellar::offload::", "");
    if (name.starts_with("Named<&("))
        return name.substr(8, name.find('(', 8) - 8);
    if (name.starts_with("Named<&"))
        return name.substr(7, name.size() - 8);
    return name.starts_with("PartialOf<") ? "a reduction" : name;
}

std::string kernel_name(const kernel::Declaration& declaration) {
    const std::string_view raw = declaration.raw_name;
    const std::size_t start = raw.find("Kernel = ") + 9;
    return without_anonymous(std::string(raw.substr(start, raw.rfind(']') - start)));
}

} // namespace

Kind::Kind(const std::type_info& type, const std::type_info& label, Portable* (*make)())
    : id(identity(type)), name(readable(label)), type(type), make(make) {
    if (!make)
        return;
    const Opened catalogue;
    // Two libraries may hold the same type, but two files' anonymous namespaces hold different ones.
    const std::string_view mangled = type.name();
    for (auto [other, end] = catalogue->kinds.equal_range(id); other != end; ++other)
        if (mangled != other->second->type.name() || mangled.find("_GLOBAL__N") != std::string_view::npos)
            ambiguous = other->second->ambiguous = true;
    catalogue->kinds.emplace(id, this);
}

Kind::~Kind() {
    const Opened catalogue;
    const auto [first, end] = catalogue->kinds.equal_range(id);
    const auto entry = std::find_if(first, end, [&](const auto& each) { return each.second == this; });
    if (entry != end)
        catalogue->kinds.erase(entry);
}

void Kind::pass(Pup& p, const Kind*& kind) {
    std::uint64_t id = kind && !p.unpacking() ? kind->id : 0;
    p(id);
    if (p.unpacking()) {
        const Opened catalogue;
        const auto found = catalogue->kinds.find(id);
        if (id != 0 && found == catalogue->kinds.end())
            Pup::refuse("the data names a class or method that this program lacks; use the program that made it");
        kind = id != 0 ? found->second : nullptr;
    }
    if (kind && kind->ambiguous && !p.measuring())
        throw Error(text("two classes or methods are called ", kind->name,
                         ", so another process cannot tell them apart; rename one"));
}

ReadonlyBase::ReadonlyBase(std::string name) : name_(std::move(name)) { Opened()->readonlies.push_back(this); }
ReadonlyBase::~ReadonlyBase() { std::erase(Opened()->readonlies, this); }

ReadonlyValues pack_readonlies() {
    ReadonlyValues values;
    for (const auto all = Opened()->readonlies; ReadonlyBase * readonly : all) {
        Pup p{Bytes()};
        readonly->pass(p);
        if (!values.emplace(readonly->name(), p.take()).second)
            throw Error(text("two Readonly globals are called \"", readonly->name(), "\"; rename one"));
    }
    return values;
}

void unpack_readonlies(const ReadonlyValues& values) {
    for (const auto all = Opened()->readonlies; ReadonlyBase * readonly : all) {
        const auto found = values.find(readonly->name());
        if (found == values.end())
            throw Error(text("the Readonly \"", readonly->name(), "\" came with no value; use one program throughout"));
        Pup p(found->second);
        readonly->pass(p);
        p.finish();
    }
}

const kernel::Code& find_code(const kernel::Declaration& declaration, std::string_view target) {
    const std::string name = kernel_name(declaration);
    const kernel::Code* found = nullptr;
    const Opened catalogue;
    for (const kernel::Code* code : catalogue->codes) {
        if (code->target != target || kernel_name(*code->declaration) != name)
            continue;
        if (found)
            throw Error(text("two libraries define the kernel ", name,
                             "; put each in a namespace of its own, or link its library only once"));
        found = code;
    }
    if (!found)
        throw Error(text("the kernel ", name, " is not compiled for ", target, "; follow its definition with ",
                         "CELLAR_KERNEL, give its source to cellar_add_kernels, and link that library"));
    const auto parameters = [](const kernel::Declaration& of) { return std::span(of.parameters, of.parameter_count); };
    if (!std::ranges::equal(parameters(declaration), parameters(*found->declaration)))
        throw Error(text("the kernel ", name, " was compiled with other parameters; rebuild its library"));
    return *found;
}

} // namespace cellar::offload::detail

void cellar::kernel::enlist(const Code& code) { offload::detail::Opened()->codes.push_back(&code); }
void cellar::kernel::withdraw(const Code& code) { std::erase(offload::detail::Opened()->codes, &code); }
