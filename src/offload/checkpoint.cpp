// A checkpoint is a signature, then packed values, then a CRC-64 of all that, lowest byte first. The values are the
// format's version, the program's version, the caller's values, the read-only globals, and a part for each worker.
#include <cellar/offload/checkpoint.h>

#include "offload/catalogue.h"
#include "offload/worker.h"

#include <unistd.h>

namespace cellar::offload {
namespace detail {
namespace {

constexpr std::string_view magic = "Cellar checkpoint\n";
constexpr std::uint32_t format = 1;

using Part = std::vector<std::pair<Shape, std::vector<Traveller>>>;

class Checksum {
public:
    void add(std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes)
            state_ = table[(state_ ^ static_cast<std::uint8_t>(byte)) & 0xff] ^ state_ >> 8;
    }
    std::array<std::byte, 8> value() const {
        std::array<std::byte, 8> bytes{};
        for (std::size_t n = 0; n < bytes.size(); ++n)
            bytes[n] = static_cast<std::byte>(~state_ >> 8 * n);
        return bytes;
    }

private:
    static constexpr std::array<std::uint64_t, 256> table = [] {
        std::array<std::uint64_t, 256> entries{};
        for (std::uint64_t byte = 0; std::uint64_t& entry : entries) {
            entry = byte++;
            for (int bit = 0; bit < 8; ++bit)
                entry = entry >> 1 ^ (entry & 1 ? 0xc96c5795d7870f42 : 0);
        }
        return entries;
    }();
    std::uint64_t state_ = ~std::uint64_t{0};
};

Bytes read_whole(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    Bytes bytes;
    while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
        const std::size_t had = bytes.size();
        bytes.resize(2 * had + 4096);
        bytes.resize(had + std::fread(bytes.data() + had, 1, bytes.size() - had, file.get()));
        if (bytes.size() >= magic.size() && std::memcmp(bytes.data(), magic.data(), magic.size()) != 0)
            throw Error("it is not a checkpoint");
    }
    if (!file || std::ferror(file.get()))
        throw Error(std::strerror(errno));
    return bytes;
}

/// What lies between the signature and the checksum.
std::span<const std::byte> verified(std::span<const std::byte> file) {
    Checksum checksum;
    const std::size_t tail = checksum.value().size();
    if (file.size() >= magic.size() + tail) {
        checksum.add(file.first(file.size() - tail));
        if (std::ranges::equal(checksum.value(), file.last(tail)))
            return file.first(file.size() - tail).subspan(magic.size());
    }
    throw Error("it is damaged or cut short; use an earlier copy, or delete it to start afresh");
}

/// Every collection, with its actors.
using Contents = std::map<std::uint32_t, Part::value_type>;

Contents read_parts(Pup& p, Names& first_names) {
    Contents contents;
    int parts = 0;
    for (p(parts); parts > 0; --parts) {
        Names names;
        Bytes bytes;
        Part part;
        p(names, bytes);
        unpack(bytes, part);
        first_names = {std::max(first_names.collection, names.collection), std::max(first_names.serial, names.serial)};
        for (auto& [shape, actors] : part) {
            if (shape.form == Shape::Form::group && shape.size[0] != workers())
                throw Error(text("it holds a Group, so it needs ", shape.size[0], " workers, not ", workers()));
            contents[shape.collection].first = shape;
            std::ranges::move(actors, std::back_inserter(contents[shape.collection].second));
        }
    }
    p.finish();
    return contents;
}

void send_home(const Shape& shape, std::vector<Traveller>& actors) {
    Shard& shard = this_worker().shard(shape.collection);
    shard.define(shape);
    std::vector<std::vector<Traveller>> by_home(workers());
    for (Traveller& actor : actors) {
        actor.contributions = actor.moves = 0;
        by_home[shard.home(actor.key)].push_back(std::move(actor));
    }
    // Uncounted, since a large state is no sign of a fast sender.
    for (int worker = 0; std::vector<Traveller> & own : by_home)
        post(std::make_unique<Invocation<Worker, &Worker::restore>>(Ignore(), shape, std::move(own)),
             Worker::address(worker++), 0);
}

} // namespace

std::pair<Names, Bytes> Worker::save() {
    if (const std::vector<std::string> waiting = audit(false); !waiting.empty())
        throw Error("a checkpoint cannot hold unfinished work; save from the start function, between steps:" +
                    abridged(waiting));
    Part part;
    for (auto& [collection, shard] : shards_) {
        if (shard.destroyed() || !shard.built())
            continue;
        std::vector<Traveller>& actors = part.emplace_back(shard.shape(), std::vector<Traveller>()).second;
        for (ActorBase* actor : shard.residents()) {
            if (!actor->portable_kind().make)
                throw Error(text(describe(*actor), " cannot be saved; give it a public pup and a default constructor"));
            actors.push_back(Traveller::packed(*actor));
        }
    }
    return {{new_collection(), std::max(new_actor_serial(), new_serial())}, pack(part)};
}

void Worker::restore(const Shape& shape, std::vector<Traveller> actors) {
    shard(shape.collection).define(shape);
    shard(shape.collection).build(nullptr, std::move(actors));
}

} // namespace detail

using namespace detail;

bool Checkpoint::exists() const { return access(path_.c_str(), F_OK) == 0; }

Task<> Checkpoint::write(Checkpoint checkpoint, std::function<Bytes()> pack_values) {
    co_await quiescence();
    WholeFile file(checkpoint.path_);
    Checksum checksum;
    const auto put = [&](std::span<const std::byte> bytes) {
        checksum.add(bytes);
        file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    put(std::as_bytes(std::span(magic)));
    put(pack(format, checkpoint.version_, pack_values(), pack_readonlies(), workers()));
    // One part at a time, so that this process never holds the whole job.
    for (int worker = 0; worker < workers(); ++worker)
        put(pack(co_await Worker::at(worker).call<&Worker::save>()));
    put(checksum.value());
    file.commit();
}

void Checkpoint::read(const std::function<void(std::span<const std::byte>)>& unpack_values) const {
    Worker& worker = this_worker();
    Contents contents;
    try {
        if (!worker.unsealed())
            throw Error("restore it in the start function, before anything is sent, created or awaited");
        const Bytes file = read_whole(path_);
        Pup p(verified(file));
        std::uint32_t its_format = 0, its_version = 0;
        p(its_format, its_version);
        if (its_format != format)
            throw Error(text("it has format ", its_format, "; use the Cellar that wrote it"));
        if (its_version != version_)
            throw Error(text("it has version ", its_version, ", and this program reads version ", version_));
        Bytes values;
        ReadonlyValues readonlies;
        p(values, readonlies);
        contents = read_parts(p, worker.process.first_names);
        unpack_values(values);
        unpack_readonlies(readonlies);
    } catch (const Error& error) {
        throw Error(text("cannot restore ", path_, ": ", error.what()));
    }
    for (auto& [collection, saved] : contents)
        send_home(saved.first, saved.second);
}

} // namespace cellar::offload
