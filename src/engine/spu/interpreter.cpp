#include "engine/spu/step.h"

namespace cellar::spu {
namespace {

class PlainInterpreter final : public Executor {
public:
    explicit PlainInterpreter(Core& core) : core_(core) {}

    void run(i64 budget, u64 /*limit*/) override {
        Unobserved nobody;
        interpret(core_, nobody, budget);
    }

private:
    Core& core_;
};

} // namespace

std::unique_ptr<Executor> make_interpreter(Core& core) { return std::make_unique<PlainInterpreter>(core); }

} // namespace cellar::spu
