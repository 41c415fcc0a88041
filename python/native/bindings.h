// What the bindings share: the objects that Python holds, and conversions from Python's own.
#pragma once

#include <cellar/synth.h>

#include <nanobind/nanobind.h>

namespace cellar::python {

namespace nb = nanobind;
using namespace synth;        // NOLINT(google-build-using-namespace)
using namespace nb::literals; // NOLINT(google-build-using-namespace)

/// A stream, and the processor whose addresses it holds.
struct Code {
    Stream stream;
    Processor processor;
};

/// These two remember their stream, if they have one, as a place for the buffers that meet them.
struct OwnedRegister {
    Register reg;
    std::optional<Code> code;
};
struct Expression {
    Value value;
    std::optional<Code> code;
};
struct Settable : Expression {};

/// Main memory, as the base of Array.
struct Storage {
    std::shared_ptr<Buffer> buffer;
    /// As for the struct module.
    std::string format = "B";
    Py_ssize_t item_size = 1;
    Py_ssize_t length = 0;
};

/// Where buffers are put, and what is told of each.
struct Lender {
    Lender(const Processor& processor, std::function<void(const std::shared_ptr<Buffer>&)> keep)
        : processor(processor), keep(std::move(keep)) {}
    /// Holds the latest itself.
    explicit Lender(const Processor& processor)
        : Lender(processor,
                 [held = std::shared_ptr<Buffer>()](const std::shared_ptr<Buffer>& buffer) mutable { held = buffer; }) {
    }
    Lender(Code& code)
        : Lender(code.processor, [&code](const std::shared_ptr<Buffer>& buffer) { code.stream.use(buffer); }) {}

    const Processor& processor;
    std::function<void(const std::shared_ptr<Buffer>&)> keep;
};

// module.cpp

/// Made when first needed, with CELLAR_OPTIONS.
const Processor& default_processor();
/// Makes the exception being handled Python's.
void raise_current() noexcept;
/// A reference that any thread may drop.
std::shared_ptr<void> share(nb::handle object);

// convert.cpp

[[noreturn]] void wrong_type(nb::handle object, const char* wanted);
/// Takes any whole number.
std::int64_t to_integer(nb::handle object);
/// Whether it is an array of any kind, rather than a scalar.
bool is_array(nb::handle object);
std::shared_ptr<Buffer> to_buffer(nb::handle object, const Processor& processor);
/// The type of an array's items, if variables can have it.
std::optional<Type> item_type(nb::handle object);
/// An array stands for its address. For CorePy, so does an address in an `array.array` of the host's.
Number to_number(nb::handle object, const Lender& lender);
/// Of a list, tuple or range.
std::optional<std::vector<Number>> to_lanes(nb::handle object, const Lender& lender);
Value to_value(nb::handle object, const Lender& lender);
std::uint32_t to_word(nb::handle object, const Lender& lender);

// streams.cpp

void bind_streams(nb::module_& module);
/// The active stream if it is a sibling of this one, and otherwise this one.
Code& current_sibling(Code& code);
/// Puts a mnemonic in a module. The form must last for ever.
void define_mnemonic(nb::module_& module, const std::string& name, const Form& form);

// values.cpp

void bind_values(nb::module_& module);
/// Converts operands in the light of the first stream that any of them belongs to.
Expression combine(std::span<const nb::handle> operands, const std::function<Value(std::vector<Value>)>& make);
std::vector<nb::handle> handles_of(const nb::args& operands);

void bind_running(nb::module_& module);
void bind_corepy_forms(nb::module_& module);

} // namespace cellar::python
