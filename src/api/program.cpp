#include "api/handles.h"

#include <fmt/core.h>

using namespace cellar;
using namespace cellar::api;

namespace {

char* copy_text(const std::string& text) { return static_cast<char*>(copy_out(text.c_str(), text.size() + 1)); }

} // namespace

cellar_status cellar_program_read(const char* path, cellar_program** program, cellar_error* error) {
    return guarded(error, [&] { *program = new cellar_program{Program::read(path)}; }, path, program);
}

cellar_status cellar_program_parse(const void* elf, size_t size, cellar_program** program, cellar_error* error) {
    return guarded(error, [&] { *program = new cellar_program{Program::parse(byte_span(elf, size))}; }, elf, program);
}

void cellar_program_destroy(cellar_program* program) { delete program; }

uint32_t cellar_program_entry(const cellar_program* program) { return program->program.entry(); }

bool cellar_program_segment(const cellar_program* program, size_t index, cellar_segment* segment) {
    const auto& segments = program->program.segments();
    if (index >= segments.size())
        return false;
    const Program::Segment& found = segments[index];
    *segment = {found.address, found.size, found.bytes.data(), found.bytes.size(), found.executable, found.overlay};
    return true;
}

cellar_status cellar_program_symbol(const cellar_program* program, const char* name, uint32_t* address,
                                    cellar_error* error) {
    const auto find = [&] {
        const auto found = program->program.symbol(name);
        if (!found)
            throw Error(fmt::format("{} has no symbol '{}'; check the spelling, and that it was not stripped",
                                    program->program.name(), name));
        *address = *found;
    };
    return guarded(error, find, program, name, address);
}

cellar_status cellar_program_locate(const cellar_program* program, uint32_t address, char** text, cellar_error* error) {
    return guarded(error, [&] { *text = copy_text(program->program.locate(address)); }, program, text);
}

cellar_status cellar_program_disassemble(const cellar_program* program, char** text, cellar_error* error) {
    return guarded(error, [&] { *text = copy_text(program->program.disassemble()); }, program, text);
}
