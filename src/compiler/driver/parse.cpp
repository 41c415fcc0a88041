// Matches the words of a command line with the table of flags.
#include "compiler/driver/flags.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace cellar::compiler {
namespace {

using llvm::StringRef;

struct Match {
    const Rule* rule = nullptr;
    Flag flag;
    bool takes_next = false;
};

/// -fno-common becomes -fcommon.
std::string positive(StringRef word) {
    return word.substr(2).starts_with("no-") ? (word.take_front(2) + word.substr(5)).str() : word.str();
}

Match match(const std::string& word) {
    const std::string affirmed = positive(word);
    Match best;
    for (const Rule& rule : rules()) {
        for (StringRef name : llvm::split(rule.spellings, ' ')) {
            const StringRef text = name.consume_front("~") ? affirmed : word;
            const bool may_take_next = name.consume_back(":");
            const bool has_value = may_take_next || name.consume_back("*");
            if (name.size() > best.flag.name.size() && (has_value ? text.starts_with(name) : text == name))
                best = {&rule,
                        {word, name.str(), text.substr(name.size()).str(), text == word},
                        may_take_next && text == name};
        }
    }
    return best;
}

void add_file(const std::string& path, Request& request) {
    const Language* language = request.language ? request.language : language_of(path, request.as_cxx);
    request.inputs.push_back({path, language});
}

} // namespace

void parse(const Words& words, Request& request) {
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "-" || !word->starts_with('-')) {
            add_file(*word, request);
            continue;
        }
        Match found = match(*word);
        if (!found.rule)
            throw Error(fmt::format("unrecognized option '{}'; check its spelling, or leave it out", *word));
        if (found.takes_next) {
            if (++word == words.end())
                throw Error(fmt::format("'{}' needs a value after it", found.flag.word));
            found.flag.value = *word;
        }
        found.rule->apply(request, found.flag);
    }
}

} // namespace cellar::compiler
