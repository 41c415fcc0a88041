#include "system/linux/report.h"

#include "isa/ppu/disassemble.h"
#include "machine/ppu/executable.h"

#include <fmt/core.h>

namespace cellar::os {
namespace {

using Place = ppu::Executable::Place;

constexpr unsigned most_frames = 64, most_callers_shown = 8;

class Locator {
public:
    explicit Locator(const Thread& thread) : thread_(thread) {}

    Place locate(u64 address) {
        const auto found = thread_.memory.region_at(address);
        if (!found || !found->second.name.starts_with('/'))
            return {};
        const auto& [start, region] = *found;
        try {
            ppu::Executable& file = files_.try_emplace(region.name, std::filesystem::path(region.name)).first->second;
            const std::optional<u32> linked = file.address_of_offset(region.offset + (address - start));
            Place place = linked ? file.locate(*linked) : Place{};
            if (place.text.empty())
                place.text = fmt::format("{}+{:#x}", std::filesystem::path(region.name).filename().native(),
                                         region.offset + (address - start));
            return place;
        } catch (const Error&) {
            return {};
        }
    }

    std::string place() {
        const u64 pc = instruction_address();
        std::string text = fmt::format("PPE thread {} at {:#x}", thread_.number, pc);
        const auto region = thread_.memory.region_at(pc);
        if (const Place here = locate(pc); !here.text.empty())
            text += " in " + here.text;
        else if (region && !region->second.name.empty())
            text += " in " + std::filesystem::path(region->second.name).filename().string();
        if (std::array<u8, 4> word{}; thread_.memory.window().read(pc, word))
            text += ": " + ppu::disassemble(load_big32(word.data()), pc);
        return text;
    }

    /// Each frame starts with the address of the one before, in which the function has saved its return address. The
    /// innermost function may have done neither, and then the link register names its caller.
    std::string callers() {
        const u64 link = cut(thread_.core.state.lr);
        std::string function = locate(instruction_address()).function, text;
        unsigned shown = 0;
        const auto add = [&](const Place& caller) {
            if (!caller.text.empty() && function != "main" && shown++ < most_callers_shown)
                text += "\n    called from " + caller.text;
            if (function != "main")
                function = caller.function;
        };
        const Place linked = locate(link - 4);
        const bool leaf = linked.function != function;
        if (leaf)
            add(linked);
        try {
            u64 frame = thread_.load_word(cut(thread_.core.state.gpr[1]));
            for (unsigned depth = 0; frame && depth < most_frames; frame = thread_.load_word(frame), ++depth) {
                const Place caller = locate(thread_.load_word(frame + (thread_.wide() ? 16 : 4)) - 4);
                // A leaf with a frame leaves there what an earlier call has saved.
                if (depth > 0 || !leaf || caller.function != linked.function)
                    add(caller);
            }
        } catch (const Failure&) {
            return text;
        }
        return text;
    }

private:
    u64 cut(u64 address) const { return thread_.wide() ? address : static_cast<u32>(address); }
    u64 instruction_address() const {
        return thread_.core.pc - (thread_.core.pause == ppu::Pause::system_call ? 4 : 0);
    }

    const Thread& thread_;
    std::map<std::string, ppu::Executable> files_;
};

} // namespace

std::string place(const Thread& thread) { return Locator(thread).place(); }

std::string report(const Thread& thread, std::string_view sentence) {
    Locator locator(thread);
    return fmt::format("{}\n  {}.{}", locator.place(), sentence, locator.callers());
}

} // namespace cellar::os
