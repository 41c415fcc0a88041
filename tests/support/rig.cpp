#include "support/rig.h"

#include "isa/vector.h"

#include <sstream>

namespace cellar::test {

Rig::Rig(const Options& options, std::string_view source)
    : machine(options), spe(machine.add_spe()), memory(machine.allocate(base, 1 << 20)) {
    if (!source.empty())
        load(source);
}

Program Rig::build(std::string_view source) {
    const std::string macros = source_folder() / "tests/support/macros.s";
    return Program::parse(assemble(".include \"" + macros + "\"; " + std::string(source)));
}

void Rig::load(std::string_view source) { spe.load(program.emplace(build(source))); }

void Rig::finish() {
    machine.start(spe);
    machine.wait();
    EXPECT_EQ(spe.last_stop().reason, Stop::Reason::exited) << spe.last_stop().message;
    EXPECT_EQ(spe.last_stop().exit_status, 0);
}

std::uint32_t big_word(std::span<const std::uint8_t> bytes, std::size_t offset) { return load_big32(&bytes[offset]); }

std::uint32_t Rig::local_word(std::uint32_t address) const { return big_word(spe.local_store(), address); }

void Rig::put_words(std::uint32_t address, std::span<const std::uint32_t> words) {
    std::vector<std::uint8_t> bytes(words.size() * 4);
    for (std::size_t n = 0; n < words.size(); ++n)
        store_big32(&bytes[n * 4], words[n]);
    spe.write_local_store(address, bytes);
}

std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path) {
    std::istringstream text(read_file(path));
    std::string header;
    std::getline(text, header);
    std::vector<std::map<std::string, std::string>> table;
    for (std::string line; std::getline(text, line);) {
        std::istringstream names(header), cells(line);
        auto& row = table.emplace_back();
        for (std::string name; std::getline(names, name, '\t');)
            std::getline(cells, row[name], '\t');
    }
    return table;
}

} // namespace cellar::test
