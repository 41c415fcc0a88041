#include "compiler/driver/link.h"

#include "compiler/driver/cleanup.h"
#include "compiler/driver/footprint.h"
#include "compiler/driver/layout.h"
#include "compiler/driver/tools.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace cellar::compiler {
namespace {

/// Start-up and an empty `main` need the first; one call of printf needs most of the second.
constexpr std::uint32_t least_stack = 256, modest_stack = 2048;

Words command_for(const Request& request, const Words& words, const std::string& output) {
    const Chip::Facts& chip = request.chip->facts();
    const Layout layout(*request.chip);
    Words command{layout.tool("ld"), "-o", output};
    llvm::append_range(command, chip.linker_flags);
    const auto add_files = [&](const Words& names) {
        for (const std::string& name : request.start_files ? names : Words{})
            command.push_back(layout.libraries() / name);
    };
    for (const std::string& folder : request.library_folders)
        command.push_back("-L" + folder);
    command.push_back("-L" + layout.libraries().string());
    add_files(chip.start_files);
    llvm::append_range(command, words);
    if (request.libraries) {
        command.emplace_back("--start-group");
        const auto is_cxx = [](const Input& input) {
            return input.language && input.language->family == Language::cxx;
        };
        if (request.as_cxx || llvm::any_of(request.inputs, is_cxx))
            llvm::append_range(command, Words{"-lstdc++", "-lm"});
        llvm::append_range(command, chip.libraries);
        llvm::append_range(command, Words{"-lgcc", "--end-group"});
    }
    add_files(chip.end_files);
    return command;
}

/// The linker's own words for a program that is too large are a list of relocations. So this links again without the
/// limit, and measures.
void explain_if_too_large(const Request& request, const Words& words) {
    const Chip::Facts& chip = request.chip->facts();
    const Doomed trial = Doomed::temporary(".elf");
    Words command = command_for(request, words, trial.path());
    llvm::append_range(command, chip.unbounded_link);
    command.emplace_back("--noinhibit-exec");
    run_tool(command, "/dev/null", "/dev/null");
    if (const std::optional<Footprint> footprint = measure(trial.path(), chip.stack_symbol))
        footprint->require_room("the program", chip);
}

void check_stack(const Request& request, const std::string& program) {
    const Chip::Facts& chip = request.chip->facts();
    const std::optional<Footprint> footprint = measure(program, chip.stack_symbol);
    if (!footprint || !footprint->stack || *footprint->stack >= modest_stack)
        return;
    const std::string text = fmt::format("the program leaves only {} bytes of {} for its stack and heap\n{}",
                                         *footprint->stack, chip.memory, footprint->describe());
    if (*footprint->stack < least_stack)
        throw Error(text);
    if (!llvm::is_contained(request.clang_flags, "-w"))
        llvm::errs() << "warning: " << text << "\n";
}

} // namespace

bool link(const Request& request, const Words& words) {
    const std::string output = request.output.empty() ? "a.out" : request.output;
    const Words command = command_for(request, words, output);
    if (!announce(request, command))
        return true;
    Doomed program(output);
    const Doomed messages = Doomed::temporary(".txt");
    const bool linked = run_tool(command, "", messages.path());
    if (!linked)
        explain_if_too_large(request, words);
    llvm::errs() << read_text(messages.path());
    if (linked && request.start_files)
        check_stack(request, output);
    if (linked)
        program.keep();
    return linked;
}

} // namespace cellar::compiler
