// A build step: writes the instruction table as TableGen records, to the file named.
#include "isa/spu/table.h"

#include <fmt/format.h>
#include <fmt/os.h>

#include <string>
#include <vector>

namespace cellar::spu {
namespace {

/// The operands in the order of the dataflow. A register that is both read and written is read as `u`.
std::string inputs(const Row& row) {
    std::vector<std::string> operands;
    if (row.kind == Kind::hint)
        operands.emplace_back("i32imm:$n");
    for (const char letter : row.arguments()) {
        if (letter == 'i')
            operands.emplace_back("i32imm:$i");
        else if (letter != '$' && letter != 'w')
            operands.push_back(fmt::format("Quadword:${}", letter == 't' && row.writes() ? 'u' : letter));
    }
    return fmt::format("{}", fmt::join(operands, ", "));
}

std::string text(const Row& row) {
    std::vector<std::string> operands;
    for (const char letter : row.syntax) {
        if (letter == 'd')
            operands.emplace_back("${i}(${a})");
        else if (letter == 'h')
            operands.emplace_back(R"(\\$ch${i})");
        else if (letter == 'n' || row.dataflow.find(letter) != std::string_view::npos)
            operands.push_back(fmt::format("${{{}}}", letter));
    }
    return fmt::format("{}{}{}", row.mnemonic(), operands.empty() ? "" : "\\t", fmt::join(operands, ","));
}

const char* traits(const Row& row) {
    switch (row.kind) {
    case Kind::plain:
        return row.writes() && row.arguments() == "i" ? ", Cheap" : "";
    case Kind::load:
        return ", Load";
    case Kind::store:
        return ", Store";
    case Kind::jump:
        return row.writes() ? ", Effect" : ", Jump";
    case Kind::jump_indirect:
        return row.writes() ? ", Effect" : ", Jump, Indirect";
    case Kind::branch:
        return ", Branch";
    case Kind::branch_indirect:
        return ", Branch, Indirect";
    case Kind::system:
        return ", Effect, Load, Store";
    default:
        return ", Effect";
    }
}

} // namespace
} // namespace cellar::spu

int main(int argc, char** argv) try {
    using namespace cellar::spu;
    if (argc != 2)
        return 2;
    fmt::ostream out = fmt::output_file(argv[1]);
    for (unsigned n = 0; n < op_count; ++n) {
        const Row& row = rows[n];
        out.print("def row_{} : Row<{}, (outs {}), (ins {}), \"{}\">{}{};\n", row.name, n,
                  row.writes() ? "Quadword:$t" : "", inputs(row), text(row), traits(row),
                  row.writes() && row.reads('t') ? ", Tied" : "");
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
