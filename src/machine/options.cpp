#include "machine/options.h"

#include <cellar/error.h>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <optional>

namespace cellar {
namespace {

constexpr unsigned most_threads = 1024;
constexpr unsigned most_spes = 64;

std::optional<std::uint64_t> parse_number(std::string_view text, std::uint64_t largest) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(is_hex ? 2 : 0);
    const std::size_t unit = text.empty() ? text.npos : std::string_view("KkMmGg").find(text.back());
    const unsigned shift = unit == text.npos ? 0 : 10 * (unit / 2 + 1);
    text.remove_suffix(shift ? 1 : 0);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, is_hex ? 16 : 10);
    if (error != std::errc() || end != text.end() || value > largest >> shift)
        return std::nullopt;
    return value << shift;
}

/// Declares an option that takes one value each time that it is given.
CLI::Option* declare_value(CLI::App& app, const std::string& name, const std::function<void(const std::string&)>& use,
                           const std::string& help) {
    return app.add_option_function<std::string>(name, use, help)->trigger_on_parse();
}

template <typename Enum>
void declare_choice(CLI::App& app, const std::string& name, Enum& target,
                    const std::vector<std::pair<std::string, Enum>>& choices, const std::string& help) {
    const std::string names = CLI::detail::join(choices, [](const auto& choice) { return choice.first; }, "|");
    const auto choose = [=, &target](const std::string& text) {
        const auto found = std::ranges::find(choices, text, &std::pair<std::string, Enum>::first);
        if (found == choices.end())
            throw CLI::ValidationError(name, fmt::format("'{}' is not one of {}", text, names));
        target = found->second;
    };
    declare_value(app, name, choose, help)->type_name(names);
}

} // namespace

CLI::Option* declare_number(CLI::App& app, const std::string& name, std::uint64_t largest,
                            const std::function<void(std::uint64_t)>& use, const std::string& help) {
    const auto parse = [=](const std::string& text) {
        const auto value = parse_number(text, largest);
        if (!value)
            throw CLI::ValidationError(name, fmt::format("'{}' is not a number from 0 to {:#x}; write it as 4096, "
                                                         "0x1000 or 4K",
                                                         text, largest));
        use(*value);
    };
    return declare_value(app, name, parse, help)->type_name("N");
}

void declare_options(CLI::App& app, Options& options) {
    const auto flag = [&](const std::string& name, bool& target, bool value, const std::string& help) {
        app.add_flag_callback(name, [&target, value] { target = value; }, help);
    };
    declare_choice(app, "--engine", options.engine, {{"jit", Engine::jit}, {"interp", Engine::interpreter}},
                   "How to execute; jit is the default, and results are the same");
    flag("--cycles", options.cycles, true, "Run in the cycle model, and print instruction and cycle counts");
    flag("--no-fetch-costs", options.fetch_costs, false, "With --cycles, make instruction fetch free");
    flag("--no-dma-costs", options.dma_costs, false, "With --cycles, make DMA take no time");
    declare_number(
        app, "--limit", UINT64_MAX, [&](std::uint64_t count) { options.limit = count; },
        "Stop with status 125 after N instructions");
    declare_number(
        app, "--threads", most_threads, [&](std::uint64_t count) { options.threads = static_cast<unsigned>(count); },
        "Run cores on at most N host threads; 0 means one for each host core");
    declare_number(
        app, "--spes", most_spes, [&](std::uint64_t count) { options.spes = static_cast<unsigned>(count); },
        "The SPEs that a Linux program finds: 8 by default, 6 on a PS3, 16 on a blade");
    declare_choice(app, "--host-level", options.host_level,
                   {{"best", HostLevel::best}, {"avx2", HostLevel::avx2}, {"avx512", HostLevel::avx512}},
                   "The host instructions that the JIT may use");
    flag("--no-cache", options.cache, false, "Neither read nor write compiled code on disk");
    declare_value(
        app, "--cache-folder", [&](const std::string& path) { options.cache_folder = path; },
        "Keep compiled code here instead of in ~/.cache/cellar")
        ->type_name("FOLDER");
    flag("--eager-jit", options.eager_jit, true, "Compile code as soon as it runs; slow, for testing the JIT");
}

void Options::apply(std::string_view text) {
    Options changed = *this;
    CLI::App app;
    app.set_help_flag();
    declare_options(app, changed);
    try {
        app.parse(std::string(text));
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{} (`cellar run --help` lists the machine's options)", error.what()));
    }
    *this = changed;
}

Options Options::from_environment() {
    Options options;
    try {
        if (const char* text = std::getenv("CELLAR_OPTIONS"))
            options.apply(text);
    } catch (const Error& error) {
        throw Error(fmt::format("in CELLAR_OPTIONS: {}", error.what()));
    }
    return options;
}

} // namespace cellar
