#pragma once

#include <cellar/synth/instruction.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <source_location>

#pragma GCC visibility push(default)
namespace cellar::synth {

class Buffer;
struct Image;

struct StreamOptions {
    /// Hands out any number of registers, and fits them into the real ones, or memory, when the stream is assembled.
    bool allocate = false;
    /// Reorders the instructions between labels and branches to avoid stalls and fill both pipes.
    bool schedule = false;
};

/// A program under construction. Copies refer to the same one, which one thread at a time may use. Whatever breaks a
/// rule throws Error and leaves the stream as it was.
class Stream {
public:
    explicit Stream(const Target& target, const StreamOptions& options = {});
    /// An empty stream that shares this one's registers, labels and storage, for adding to it later.
    Stream sibling() const;
    bool is_sibling(const Stream& other) const;
    const Target& target() const;
    const StreamOptions& options() const;

    void add(const Instruction& instruction);
    /// Puts the label before whatever comes next.
    void add(Label label);
    /// Copies a sibling's contents. Labels that are already bound here are renamed in the copy.
    void add(const Stream& other);
    Stream& operator<<(const auto& more) {
        add(more);
        return *this;
    }
    void add_data(std::uint32_t word);
    /// Pads with instructions that do nothing, to a power of two of at most 128 bytes.
    void align(unsigned bytes);
    /// `index` counts as `size` does.
    void replace(std::size_t index, const Instruction& instruction);
    /// How many instructions and words of data have been added.
    std::size_t size() const;
    /// Differs after any change.
    std::uint64_t revision() const;
    /// Removes the instructions and labels.
    void clear();
    /// Also releases every register and all storage.
    void reset();

    /// Without a bank, gives a register for integers.
    Register acquire(const Bank* bank = nullptr);
    /// Takes that very register.
    Register acquire(const Register& wanted);
    void release(const Register& reg);
    /// How many more can be acquired without the allocator.
    unsigned available(const Bank* bank = nullptr) const;
    /// Where a run's result is taken from, and where its arguments arrive.
    Register result(const Bank* bank = nullptr) const;
    Register parameter(unsigned index, const Bank* bank = nullptr);

    /// A new label. If it is used but never bound, the error says where it was made.
    Label label(std::string name = {}, std::source_location where = std::source_location::current());
    Label label(std::string name, std::string where);
    /// These two are bound already. A branch to `exit` ends the run.
    Label entry() const;
    Label exit() const;

    /// Holds something for as long as the stream or a run of it lasts.
    void keep(std::shared_ptr<void> storage);
    /// Holds a buffer likewise, has each run exchange it with the host, and returns its address.
    std::uint32_t use(const std::shared_ptr<Buffer>& buffer);
    /// The address of that many bytes of local store, at a multiple of 128. The code will keep clear of them.
    std::uint32_t reserve_local(std::uint32_t bytes);

    /// The finished code, and the address that it runs at. Both throw Error for a label that is not bound.
    std::span<const std::uint32_t> words() const;
    std::uint32_t origin() const;
    /// The same as text. An unfinished stream is shown as it stands.
    std::string listing() const;
    /// An executable for `cellar run`: an SPU one, which ppu-embedspu takes too, or a 32-bit one for Linux.
    std::vector<std::uint8_t> elf() const;
    void save(const std::filesystem::path& path) const;

    struct Body;
    /// For the rest of the library.
    Body& body() const { return *body_; }

private:
    explicit Stream(std::shared_ptr<Scope> scope);
    std::shared_ptr<Body> body_;
};

} // namespace cellar::synth
#pragma GCC visibility pop
