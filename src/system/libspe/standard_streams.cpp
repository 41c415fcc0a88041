#include "system/libspe/standard_streams.h"

#include "system/failure.h"

#include <stdio_ext.h>

#include <algorithm>
#include <utility>

namespace cellar::libspe {
namespace {

constexpr std::size_t first_fetch = 32;

std::FILE* allocated(std::FILE* stream) { return stream ? stream : throw std::bad_alloc(); }

} // namespace

StandardStream::StandardStream(unsigned number, Errands& errands, std::FILE* host)
    : OpenFile(allocated(host), nullptr), number_(number), errands_(errands), host_(host) {}

void StandardStream::put(std::string_view bytes) {
    if (number_ == 0)
        throw system::Failure{EBADF};
    // The pieces of one printf are joined, so that another thread's output cannot come between them.
    while (!bytes.empty()) {
        if (errands_.empty() || errands_.back().task != libspe_task_put ||
            errands_.back().text.size() == Errand::longest_text)
            errands_.push_back({libspe_task_put, {number_}});
        Errand& errand = errands_.back();
        const std::string_view piece = bytes.substr(0, Errand::longest_text - errand.text.size());
        errand.text += piece;
        errand.arguments[1] = errand.text.size();
        bytes.remove_prefix(piece.size());
    }
}

ssize_t StandardInput::supply(void* self, char* into, std::size_t most) {
    auto& input = *static_cast<StandardInput*>(self);
    const std::size_t size = input.fetched_.copy(into, most, input.position_);
    input.position_ += size;
    input.starved_ |= size == 0 && !input.ended_;
    return static_cast<ssize_t>(size);
}

void StandardInput::fetch_more() {
    __fpurge(host_);
    std::clearerr(host_);
    position_ = 0;
    const std::size_t most = std::clamp(fetched_.size(), first_fetch, Errand::longest_text);
    errands_.push_back({libspe_task_get, {most}, "", [this](const Errand::Answer& answer) {
                            fetched_ += answer.text;
                            ended_ = answer.text.empty();
                        }});
}

bool StandardInput::settle() {
    if (std::exchange(starved_, false)) {
        fetch_more();
        return false;
    }
    if (!std::feof(host_)) {
        ended_ = true;
        std::string rest;
        for (int character = 0; (character = std::getc(host_)) != EOF;)
            rest += static_cast<char>(character);
        std::clearerr(host_);
        for (std::size_t size = 0; !rest.empty(); rest.resize(rest.size() - size)) {
            size = std::min(rest.size(), Errand::longest_text);
            errands_.push_back({libspe_task_unget, {size}, rest.substr(rest.size() - size)});
        }
    }
    fetched_.clear();
    position_ = 0;
    ended_ = false;
    return true;
}

} // namespace cellar::libspe
