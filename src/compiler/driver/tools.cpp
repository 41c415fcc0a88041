#include "compiler/driver/tools.h"

#include "compiler/driver/cleanup.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace cellar::compiler {

bool announce(const Request& request, const Words& command) {
    if (request.verbose || request.dry_run) {
        for (const std::string& word : command)
            llvm::sys::printArg(llvm::errs() << ' ', word, /*Quote=*/false);
        llvm::errs() << '\n';
    }
    return !request.dry_run;
}

bool run_tool(const Words& command, const std::string& output, const std::string& messages) {
    const auto to = [](const std::string& path) {
        return path.empty() ? std::nullopt : std::optional<llvm::StringRef>(path);
    };
    const std::vector<llvm::StringRef> words(command.begin(), command.end());
    std::string cause;
    const llvm::sys::ProcessInfo child =
        llvm::sys::ExecuteNoWait(words[0], words, std::nullopt, {std::nullopt, to(output), to(messages)}, 0, &cause);
    if (child.Pid == llvm::sys::ProcessInfo::InvalidPid)
        throw Error(fmt::format("cannot run {}: {}; run `make` to build it", command[0], cause));
    watch_child(child.Pid);
    const int status = llvm::sys::Wait(child, std::nullopt, &cause).ReturnCode;
    watch_child(0);
    if (status < 0)
        throw Error(fmt::format("{} did not finish: {}", command[0], cause));
    return status == 0;
}

std::string read_text(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    return file ? (*file)->getBuffer().str() : "";
}

} // namespace cellar::compiler
