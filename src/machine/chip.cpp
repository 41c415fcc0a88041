#include "machine/chip.h"

#include "machine/fault.h"

namespace cellar::machine {
namespace {

Options supported(Options options) {
    if (!host_supports(options.host_level))
        refuse("this computer cannot run code of that host level: choose a lower one, or leave it unset");
    return options;
}

} // namespace

Chip::Chip(const Options& given)
    : options(supported(given)), library(options), scheduler(std::make_shared<Scheduler>(given.threads, given.cycles)) {
}

std::shared_ptr<void> Chip::expect_outside_caller() const {
    scheduler->count_outside_callers(1);
    return {scheduler.get(), [kept = scheduler](void*) { kept->count_outside_callers(-1); }};
}

} // namespace cellar::machine
