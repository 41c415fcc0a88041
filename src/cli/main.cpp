// The `cellar` command.
#include "cli/toolchain.h"
#include "machine/epiphany/executable.h"
#include "machine/options.h"
#include "machine/ppu/executable.h"
#include "system/linux/process.h"
#include "system/lone_program.h"

#include <cellar/error.h>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace cellar {
namespace {

using system::LoneProgram;

constexpr const char* examples = R"text(Examples:
  cellar run ./prog input.txt                     a Cell Linux program, with arguments
  cellar run --spes 6 ./prog                      as on a PS3
  cellar run --map /dev_hdd0=data test.self       a PS3 program, with a folder
  cellar run hello.c                              compile and run
  cellar cc --target spu -O2 -o hello.elf hello.c
  cellar run hello.elf
  cellar run --memory 16M --envp 100 stream.elf   16 MiB at argp, and 100 in envp
  cellar run --mbox 1 --mbox 0x2a echo.elf        two words for the inbound mailbox
  cellar run --cycles kernel.elf                  how long a real SPE would take
  cellar disasm kernel.elf
  eval "$(cellar env)"; make                      a Makefile finds spu-gcc

The exit status is the program's own, or 128 plus a signal number if it faults,
or 125 if Cellar refuses the input or stops the run.)text";

constexpr const char* lone_group = "Options for a lone SPU program";

void declare_run_options(CLI::App& run, LoneProgram& lone) {
    run.option_defaults()->group(lone_group);
    declare_number(
        run, "--argp", UINT64_MAX, [&](std::uint64_t value) { lone.argp = value; },
        "main's second argument; by default the address of --memory, or 0");
    declare_number(run, "--envp", UINT64_MAX, [&](std::uint64_t value) { lone.envp = value; }, "main's third argument");
    declare_number(
        run, "--memory", LoneProgram::largest_memory, [&](std::uint64_t size) { lone.memory_size = size; },
        fmt::format("Zeroed main memory at {:#x}, such as 64K or 16M; at most 3G", LoneProgram::memory_address))
        ->type_name("SIZE");
    declare_number(
        run, "--mbox", UINT32_MAX,
        [&](std::uint64_t word) { lone.mailbox.push_back(static_cast<std::uint32_t>(word)); },
        "A word for the inbound mailbox; may be repeated")
        ->type_name("WORD");
    run.option_defaults()->group("Options for the machine, also read from CELLAR_OPTIONS");
    declare_options(run, lone.options);
}

int run_on_ppe(const CLI::App& run, const Options& options, const std::string& path, std::vector<std::string> arguments,
               const std::vector<std::string>& folders) {
    for (const CLI::Option* option : run.get_options())
        if (option->get_group() == lone_group && *option)
            throw Error(
                fmt::format("{} is for a lone SPU program, and {} is for the PPE; give its arguments after its name",
                            option->get_name(), path));
    arguments.insert(arguments.begin(), path);
    os::Launch launch{.options = options, .program = path, .arguments = std::move(arguments)};
    for (const std::string& folder : folders)
        os::Folders::add(launch.folders, folder);
    for (char** variable = environ; *variable; ++variable)
        launch.environment.emplace_back(*variable);
    launch.sdk = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "ppu";
    return os::run(std::move(launch));
}

int run_command(int argc, char** argv) {
    // The compiler reads its own flags, which follow other rules.
    if (argc > 1 && argv[1] == std::string_view("cc"))
        become_compiler({argv + 2, argv + argc});
    if (argc > 1 && argv[1] == std::string_view("setup"))
        become_setup({argv + 2, argv + argc});

    LoneProgram lone{.options = Options::from_environment()};
    std::string path;
    std::vector<std::string> arguments, folders;

    CLI::App app("Cellar builds and runs Cell/B.E. programs.", "cellar");
    app.set_version_flag("--version", "cellar " CELLAR_VERSION);
    app.footer(examples);
    app.require_subcommand(0, 1);
    CLI::App& run = *app.add_subcommand("run", "Run a program");
    CLI::App& disasm = *app.add_subcommand("disasm", "Print a program's code");
    app.add_subcommand("cc", "Compile and link, with GCC's options and --target spu, ppu32 or ppu64");
    app.add_subcommand("setup", "Link IBM's install folders to Cellar, and let Linux start Cell programs");
    const CLI::App& env =
        *app.add_subcommand("env", "Print shell commands that put spu-gcc, ppu-gcc and their kin on PATH");
    for (CLI::App* command : {&run, &disasm})
        command->add_option("PROGRAM", path, "A PowerPC Linux, PS3 or SPU executable, or an SPU source file")
            ->required()
            ->type_name("");
    run.add_option("ARG", arguments, "The program's arguments; a lone SPU program takes none")->type_name("");
    run.positionals_at_end();
    run.add_option("--map", folders, "A folder that a PS3 program may use, as /dev_hdd0=FOLDER; may be repeated")
        ->type_name("NAME=FOLDER")
        ->allow_extra_args(false);
    declare_run_options(run, lone);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{} (see `cellar {}--help`)", error.what(), run ? "run " : ""));
    }
    if (env) {
        std::fputs(shell_exports().c_str(), stdout);
        return 0;
    }
    if (!run && !disasm)
        throw Error("no command given; try `cellar run PROGRAM` or `cellar --help`");

    if (ppu::Executable::recognises(path)) {
        if (run)
            return run_on_ppe(run, lone.options, path, arguments, folders);
        std::fputs(ppu::Executable(path).disassemble().c_str(), stdout);
        return 0;
    }
    if (epiphany::Executable::recognises(path)) {
        if (run)
            throw Error("this is an Epiphany program, which Cellar cannot run; `cellar disasm` lists its code");
        std::fputs(epiphany::Executable(path).disassemble().c_str(), stdout);
        return 0;
    }
    const Program program = is_source(path) ? compile(path) : Program::read(path);
    if (disasm) {
        std::fputs(program.disassemble().c_str(), stdout);
        return 0;
    }
    if (!arguments.empty())
        throw Error(fmt::format("a lone SPU program has no argv to hold '{}'; pass numbers with --argp, --envp or "
                                "--mbox, and put options before the program",
                                arguments[0]));
    return lone.run(program);
}

} // namespace
} // namespace cellar

int main(int argc, char** argv) {
    try {
        const int status = cellar::run_command(argc, argv);
        if (status == 0 && (std::fflush(stdout) != 0 || std::ferror(stdout)))
            throw cellar::Error("cannot write to standard output; check where it leads");
        return status;
    } catch (const std::exception& exception) {
        std::fprintf(stderr, "cellar: %s\n", exception.what());
        const auto* error = dynamic_cast<const cellar::Error*>(&exception);
        return error ? error->exit_status() : cellar::refused_status;
    }
}
