// The options of a machine, declared once for `cellar run`, Options::apply and CELLAR_OPTIONS.
#pragma once

#include <cellar/options.h>

#include <cstdint>
#include <functional>
#include <string>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace cellar {

/// Parsing with `app` then changes `options`.
void declare_options(CLI::App& app, Options& options);

/// Declares an option whose value is decimal, or hexadecimal after 0x, and may end in K, M or G. CLI11's own numbers
/// would read 010 as octal and let -1 wrap round. The option may be repeated, and `use` sees each value.
CLI::Option* declare_number(CLI::App& app, const std::string& name, std::uint64_t largest,
                            const std::function<void(std::uint64_t)>& use, const std::string& help);

} // namespace cellar
