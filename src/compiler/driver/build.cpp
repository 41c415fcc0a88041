#include "compiler/driver/build.h"

#include "compiler/driver/assemble.h"
#include "compiler/driver/clang_flags.h"
#include "compiler/driver/cleanup.h"
#include "compiler/driver/link.h"
#include "compiler/driver/tools.h"
#include "compiler/front/translate.h"

#include <cellar/error.h>

#include <clang/Basic/MakeSupport.h>
#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace cellar::compiler {
namespace {

namespace fs = std::filesystem;

void check_not_an_input(const Request& request, const std::string& output) {
    for (const Input& input : request.inputs)
        if (input.is_file && llvm::sys::fs::is_regular_file(output) && llvm::sys::fs::equivalent(input.word, output))
            throw Error(fmt::format("{} is both an input and an output; give -o another name", output));
}

/// One source file on its way to an object file.
class Unit {
public:
    Unit(const Request& request, const Input& input) : request_(request), input_(input), language_(*input.language) {}

    /// The file that the last stage made, or nothing after an error.
    std::optional<Doomed> build() const {
        const bool is_assembly = language_.family == Language::assembly;
        if (request_.last == Stage::preprocess || (is_assembly && request_.last == Stage::compile))
            return translate_to(Product::preprocessed, Doomed(request_.output.empty() ? "-" : request_.output));
        if (request_.last == Stage::check && !is_assembly)
            return translate_to(Product::nothing, Doomed("/dev/null"));
        if (is_assembly && language_.preprocessed_suffix.empty())
            return object_from(input_.word);

        if (request_.save_temporaries && !is_assembly && !language_.preprocessed_suffix.empty() && input_.word != "-" &&
            !translate_to(Product::preprocessed, file_for(Stage::preprocess, language_.preprocessed_suffix)))
            return std::nullopt;
        if (request_.emit_llvm)
            return translate_to(Product::ir, file_for(Stage::compile, ".ll"));
        std::optional<Doomed> text =
            translate_to(is_assembly ? Product::preprocessed : Product::assembly, file_for(Stage::compile, ".s"));
        return !text || request_.last == Stage::compile ? std::move(text) : object_from(text->path());
    }

private:
    /// The input's name in this folder, with another suffix.
    std::string renamed(std::string_view suffix) const {
        return fs::path(input_.word).filename().replace_extension(suffix);
    }

    Doomed file_for(Stage stage, std::string_view suffix) const {
        if (stage == request_.last && !request_.output.empty())
            return Doomed(request_.output);
        if (stage != request_.last && !request_.save_temporaries)
            return Doomed::temporary(suffix, fs::path(input_.word).stem().string().substr(0, 64));
        check_not_an_input(request_, renamed(suffix));
        return Doomed(renamed(suffix));
    }

    std::optional<Doomed> finished(Doomed file) const {
        if (request_.save_temporaries)
            file.keep();
        return file;
    }

    Words dependency_flags() const {
        const Dependencies& wish = request_.dependencies;
        if (!wish.wanted || language_.preprocessed_suffix.empty())
            return {};
        const std::string& output = request_.output;
        std::string file = wish.file;
        if (file.empty() && wish.instead)
            file = output.empty() ? "-" : output;
        else if (file.empty())
            file = output.empty() ? renamed(".d") : fs::path(output).replace_extension(".d").string();
        Words flags{"-dependency-file", file};
        if (wish.system_headers)
            flags.emplace_back("-sys-header-deps");
        if (!wish.has_target) {
            llvm::SmallString<64> target;
            clang::quoteMakeTarget(output.empty() || request_.last == Stage::preprocess ? renamed(".o") : output,
                                   target);
            flags.insert(flags.end(), {"-MT", std::string(target)});
        }
        return flags;
    }

    std::optional<Doomed> translate_to(Product product, Doomed file) const {
        Translation translation{clang_flags(request_, language_), product, request_.code};
        llvm::append_range(translation.arguments, dependency_flags());
        llvm::append_range(translation.arguments,
                           Words{product == Product::preprocessed ? "-E" : "-fsyntax-only", "-main-file-name",
                                 fs::path(input_.word).filename(), input_.word});
        Words shown{"(built-in)", "-cc1"};
        llvm::append_range(shown, translation.arguments);
        if (!announce(request_, shown))
            return file;

        llvm::SmallString<0> text;
        llvm::raw_svector_ostream stream(text);
        const bool sound = translate(translation, *request_.chip, stream);
        // Scripts read what the preprocessor printed before an error.
        if ((sound || file.path() == "-") && !request_.dependencies.instead)
            write(file.path(), text);
        return sound ? finished(std::move(file)) : std::nullopt;
    }

    static void write(const std::string& path, llvm::StringRef text) {
        std::error_code error;
        llvm::raw_fd_ostream out(path, error);
        if (!error) {
            (out << text).flush();
            error = out.error();
            out.clear_error();
        }
        if (error)
            throw Error(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path, error.message()));
    }

    std::optional<Doomed> object_from(const std::string& text) const {
        Doomed object = file_for(Stage::assemble, ".o");
        return assemble(request_, input_, text, object.path()) ? finished(std::move(object)) : std::nullopt;
    }

    const Request& request_;
    const Input& input_;
    const Language& language_;
};

/// Whether this request has anything to do with a source file.
bool concerns(const Request& request, const Language& language) {
    if (request.last == Stage::preprocess || (language.family == Language::assembly && request.last < Stage::assemble))
        return !language.preprocessed_suffix.empty();
    return true;
}

void check_input(const Request& request, Input& input) {
    if (input.word == "-" && !input.language && request.last != Stage::preprocess)
        throw Error("the language of standard input is unknown; give it with -x, as in `-x c -`");
    if (!input.language && request.last == Stage::preprocess && (input.word == "-" || request.inputs.size() == 1))
        input.language = language_named(request.as_cxx ? "c++" : "c");
    std::error_code error = llvm::sys::fs::access(input.word, llvm::sys::fs::AccessMode::Exist);
    if (llvm::sys::fs::is_directory(input.word))
        error = std::make_error_code(std::errc::is_a_directory);
    if (error && input.word != "-")
        throw Error(fmt::format("{}: {}", input.word, error.message()));
    if (input.language && input.language->name.ends_with("-header") && request.last > Stage::check)
        throw Error(fmt::format("{}: precompiled headers are not supported; name only source files", input.word));
}

void check(Request& request) {
    unsigned sources = 0, files = 0;
    for (Input& input : request.inputs) {
        if (input.is_file)
            check_input(request, input);
        sources += input.language != nullptr;
        files += input.is_file || input.word.starts_with("-l");
    }
    if (files == 0)
        throw Error("no input files; name a source or object file, or try --help");
    if (sources > 1 && request.last != Stage::link && request.last != Stage::check && !request.output.empty())
        throw Error("-o names one file, and -c, -S or -E would make several; compile them one at a time");
    if (request.emit_llvm && request.last > Stage::compile)
        throw Error("-emit-llvm writes text; add -S");
    if (request.output == "-" && request.last > Stage::compile)
        throw Error("an object file cannot go to standard output; give -o a file, or add -S");
    check_not_an_input(request, request.output);
}

} // namespace

bool build(Request& request) {
    check(request);
    bool sound = true;
    std::vector<Doomed> objects;
    Words words;
    for (const Input& input : request.inputs) {
        if (!input.language || !concerns(request, *input.language)) {
            words.push_back(input.word);
            if (input.is_file && request.last != Stage::link && request.last != Stage::check)
                llvm::errs() << "warning: " << input.word
                             << " is unused, because -c, -S or -E stops before it is needed\n";
        } else if (std::optional<Doomed> made = Unit(request, input).build(); !made) {
            sound = false;
        } else if (request.last == Stage::link) {
            words.push_back(objects.emplace_back(std::move(*made)).path());
        } else if (request.last != Stage::check) {
            made->keep();
        }
    }
    return sound && (request.last != Stage::link || link(request, words));
}

} // namespace cellar::compiler
