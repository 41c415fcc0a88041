// The compiler's executable. Its name, such as spu-g++, chooses the chip and the language; as cellar-cc it needs
// --target.
#include "compiler/driver/build.h"
#include "compiler/driver/cleanup.h"
#include "compiler/driver/questions.h"
#include "compiler/spu/front/chip.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>

namespace cellar::compiler {
namespace {

std::unique_ptr<Chip> chip_named(llvm::StringRef name) {
    if (name.split('-').first == "spu")
        return spu::make_chip();
    if (name == "cellar")
        throw Error("no target given; add --target spu, ppu32 or ppu64");
    throw Error(fmt::format("there is no target '{}'; use --target spu, ppu32 or ppu64", name.str()));
}

Words expand_response_files(int argc, char** argv) {
    llvm::SmallVector<const char*> words(argv + 1, argv + argc);
    llvm::BumpPtrAllocator memory;
    if (llvm::Error error =
            llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words))
        throw Error(llvm::toString(std::move(error)));
    return {words.begin(), words.end()};
}

/// Removes --target from `words`, since other flags cannot be read until it is known.
std::string take_target(Words& words, std::string target) {
    for (auto word = words.begin(); word != words.end();) {
        const bool separate = *word == "--target" && word + 1 != words.end();
        if (separate || word->starts_with("--target=")) {
            target = separate ? word[1] : word->substr(word->find('=') + 1);
            word = words.erase(word, word + 1 + separate);
        } else {
            ++word;
        }
    }
    return target;
}

bool run(const std::string& program, Words words) {
    const auto [prefix, role] = llvm::StringRef(program).rsplit('-');
    const bool wants_help = words == Words{"--help"} || words == Words{"--version"};
    Request request{.chip = chip_named(take_target(words, wants_help && prefix == "cellar" ? "spu" : prefix.str())),
                    .last = role == "cpp" ? Stage::preprocess : Stage::link,
                    .as_cxx = role.ends_with("++")};
    parse(words, request);
    if (role == "cpp" && request.inputs.size() == 2 && request.output.empty()) {
        request.output = request.inputs.back().word;
        request.inputs.pop_back();
    } else if (role == "cpp" && request.inputs.empty()) {
        parse({"-"}, request);
    }

    if (request.verbose)
        fmt::print(stderr, "{}\n", answer("--version", program, *request.chip));
    for (const std::string& question : request.questions)
        fmt::print("{}\n", answer(question, program, *request.chip));
    return !request.questions.empty() || (request.verbose && request.inputs.empty()) || build(request);
}

} // namespace
} // namespace cellar::compiler

int main(int argc, char** argv) {
    using namespace cellar::compiler;
    const std::string program = llvm::sys::path::filename(argv[0]).str();
    try {
        guard_against_sudden_ends(program);
        return run(program, expand_response_files(argc, argv)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: error: %s\n", program.c_str(), error.what());
        return 1;
    }
}
