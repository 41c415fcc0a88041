#include "compiler/driver/assemble.h"

#include "compiler/driver/cleanup.h"
#include "compiler/driver/footprint.h"
#include "compiler/driver/layout.h"
#include "compiler/driver/tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace cellar::compiler {
namespace {

using llvm::StringRef;

Words command_for(const Request& request, const Input& input, const std::string& text, const std::string& object) {
    Words command{Layout(*request.chip).tool("as"), "-o", object};
    if (input.language->family == Language::assembly && !request.debug_info.empty())
        command.emplace_back("--gdwarf-4");
    // `.include` and `.incbin` search the same folders as #include.
    for (auto flag = request.clang_flags.begin(); flag != request.clang_flags.end(); ++flag) {
        if (*flag == "-I")
            command.push_back("-I" + flag[1]);
        else if (*flag == "-w")
            command.emplace_back("-W");
    }
    llvm::append_range(command, request.assembler_flags);
    command.push_back(text);
    return command;
}

/// The assembler's own words for too much code are a list of branches that do not reach. So this asks it for an object
/// in spite of them, and measures.
void explain_if_too_large(const Request& request, const Input& input, const std::string& text) {
    const Doomed trial = Doomed::temporary(".o");
    Words command = command_for(request, input, text, trial.path());
    command.emplace_back("-Z");
    run_tool(command, "/dev/null", "/dev/null");
    if (const std::optional<Footprint> footprint = measure(trial.path(), request.chip->facts().stack_symbol))
        footprint->require_room(input.word, request.chip->facts());
}

/// The generated text is about to be removed, so messages quote its lines, and name the source.
void quote_lines(StringRef messages, const Input& input, const std::string& text) {
    const std::string contents = read_text(text);
    llvm::SmallVector<StringRef> lines;
    StringRef(contents).split(lines, '\n');
    for (StringRef message : llvm::split(messages.rtrim(), '\n')) {
        unsigned number = 0;
        if (!message.consume_front(text + ":"))
            llvm::errs() << message << "\n";
        else if (!message.consumeInteger(10, number) && number - 1 < lines.size())
            llvm::errs() << input.word << ": in the assembly '" << lines[number - 1].trim() << "'" << message << "\n";
        else
            llvm::errs() << input.word << ":" << message << "\n";
    }
}

} // namespace

bool assemble(const Request& request, const Input& input, const std::string& text, const std::string& object) {
    const Words command = command_for(request, input, text, object);
    if (!announce(request, command))
        return true;
    if (input.language->family == Language::assembly)
        return run_tool(command);
    const Doomed messages = Doomed::temporary(".txt");
    const bool assembled = run_tool(command, "", messages.path());
    if (!assembled)
        explain_if_too_large(request, input, text);
    if (const std::string said = read_text(messages.path()); !said.empty())
        quote_lines(said, input, text);
    return assembled;
}

} // namespace cellar::compiler
