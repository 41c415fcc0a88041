// Streams, instructions and their operands.
#include "bindings.h"
#include "runnable.h"

#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

namespace cellar::python {
namespace {

/// A target's active stream, which takes each instruction as it is made.
struct Activity {
    const Target& target;
    PyObject* object = nullptr;
    Code* code = nullptr;
    /// CorePy programs leave a stream active after running it, and add to the next one explicitly.
    bool finished = false;
    /// Those that `with` has put aside.
    std::vector<PyObject*> outer;

    void set(nb::handle stream) {
        Code* next = stream.is_none() ? nullptr : &nb::cast<Code&>(stream);
        if (next && &next->stream.target() != &target)
            throw Error(fmt::format("that stream is not for the {}, so it cannot take its instructions", target.name));
        code = next;
        finished = false;
        Py_XDECREF(std::exchange(object, next ? stream.inc_ref().ptr() : nullptr));
    }
    nb::object get() const { return object ? nb::borrow(object) : nb::none(); }
};

std::span<Activity> activities() {
    static std::array all{Activity{spu::target()}, Activity{ppu::target()}};
    return all;
}

Activity& activity_of(std::string_view name) {
    for (Activity& activity : activities())
        if (strcasecmp(std::string(name).c_str(), std::string(activity.target.name).c_str()) == 0)
            return activity;
    throw Error(fmt::format("there is no target '{}': use 'spu' or 'ppu'", name));
}

Activity& activity_of(const Code& code) { return activity_of(code.stream.target().name); }

struct Callable {
    const Form* form;
    Activity* activity;
};

struct Made {
    Instruction instruction;
    /// The active stream that took it. Adding it there again would surprise.
    const Stream::Body* taken_by = nullptr;
};

// Making an instruction is the one hot path, so it goes round nanobind's dispatch.
nb::handle register_type, instruction_type;

Operand to_operand(nb::handle object) {
    if (object.type().is(register_type) && nb::inst_ready(object))
        return nb::inst_ptr<OwnedRegister>(object)->reg;
    if (PyLong_CheckExact(object.ptr()))
        return to_integer(object);
    if (const Expression* expression = nullptr; nb::try_cast(object, expression, false) && expression) {
        if (const std::optional<Register> reg = expression->value.held_in())
            return *reg;
        throw nb::type_error("an expression cannot be an instruction's operand. Assign it to a variable first");
    }
    if (nb::isinstance<Label>(object))
        return nb::cast<Label>(object);
    if (!PyNumber_Check(object.ptr()))
        wrong_type(object, "a register, a variable, a label or a number");
    return to_integer(object);
}

PyObject* call_mnemonic(PyObject* self, PyObject* arguments, PyObject* keywords) noexcept try {
    if (!nb::inst_ready(self))
        throw nb::type_error("this mnemonic is empty. Take one from cellar.spu or cellar.ppu");
    const Callable& callable = *nb::inst_ptr<Callable>(self);
    std::array<Operand, 8> operands;
    std::size_t count = PyTuple_GET_SIZE(arguments);
    if (count + (keywords ? PyDict_GET_SIZE(keywords) : 0) > operands.size())
        throw Error(fmt::format("too many operands for {}", callable.form->usage()));
    for (std::size_t n = 0; n < count; ++n)
        operands[n] = to_operand(PyTuple_GET_ITEM(arguments, n));
    bool likely = false, ignore_active = false;
    if (keywords) {
        for (const auto [key, value] : nb::borrow<nb::dict>(keywords)) {
            const Flag flag{nb::cast<std::string_view>(key), to_integer(value)};
            if (flag.name == "ignore_active")
                ignore_active = flag.value;
            else if (flag.name == "likely")
                likely = flag.value;
            else
                operands[count++] = flag;
        }
    }
    Made made{encode(*callable.form, {operands.data(), count})};
    made.instruction.item.likely = likely;
    Code* code = ignore_active ? nullptr : callable.activity->code;
    if (code && (!callable.activity->finished || !made.instruction.scope ||
                 made.instruction.scope == code->stream.entry().scope)) {
        code->stream.add(made.instruction);
        made.taken_by = &code->stream.body();
    }
    nb::object result = nb::inst_alloc(instruction_type);
    new (nb::inst_ptr<Made>(result)) Made(made);
    nb::inst_set_state(result, true, false);
    return result.release().ptr();
} catch (...) {
    raise_current();
    return nullptr;
}

std::size_t add(nb::pointer_and_handle<Code> self, nb::handle more) {
    Stream& stream = self.p->stream;
    if (more.type().is(instruction_type) && nb::inst_ready(more)) {
        Made& made = *nb::inst_ptr<Made>(more);
        if (std::exchange(made.taken_by, nullptr) != &stream.body())
            stream.add(made.instruction);
    } else if (nb::isinstance<Label>(more)) {
        stream.add(nb::cast<Label>(more));
    } else if (nb::isinstance<Code>(more)) {
        stream.add(nb::cast<Code&>(more).stream);
    } else if (nb::hasattr(more, "add_to")) {
        more.attr("add_to")(self.h);
    } else {
        wrong_type(more, "an instruction, a label or a stream");
    }
    return stream.size();
}

/// The file and line that called into the packages.
std::string caller() {
    for (nb::object frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
         frame.is_valid() && !frame.is_none(); frame = frame.attr("f_back")) {
        const std::string name = nb::str(frame.attr("f_globals").attr("get")("__name__")).c_str();
        if (!name.starts_with("corepy.") && !name.starts_with("cellar."))
            return nb::str("{}:{}").format(frame.attr("f_code").attr("co_filename"), frame.attr("f_lineno")).c_str();
    }
    return "an unknown place";
}

void bind_operands(nb::module_& module) {
    register_type =
        nb::class_<OwnedRegister>(module, "Register", nb::is_final())
            .def_prop_ro(
                "bank", [](const OwnedRegister& self) { return self.reg.bank; }, nb::rv_policy::reference)
            .def_prop_ro(
                "number",
                [](const OwnedRegister& self) {
                    return self.reg.number == Register::unassigned ? std::nullopt : std::optional(self.reg.number);
                },
                "None if the allocator will choose it.")
            .def_ro("code", &OwnedRegister::code, nb::rv_policy::copy, "The stream that it came from, if any.")
            .def("__repr__", [](const OwnedRegister& self) { return self.reg.name(); })
            .def("__hash__", [](const OwnedRegister& self) { return nb::hash(nb::cast(self.reg.name())); })
            .def(
                "__eq__",
                [](const OwnedRegister& self, nb::handle other) {
                    const OwnedRegister* same_kind = nullptr;
                    nb::try_cast(other, same_kind, false);
                    return same_kind && same_kind->reg.bank == self.reg.bank &&
                           same_kind->reg.name() == self.reg.name();
                },
                nb::arg("other").none());
    nb::class_<Bank>(module, "Bank", "A file of registers. Indexing it names one outright.")
        .def("__getitem__", [](const Bank& self, std::int64_t number) { return OwnedRegister{self[number]}; })
        .def("__len__", [](const Bank& self) { return self.count; })
        .def("__repr__", [](const Bank& self) { return fmt::format("<{} registers>", self.name); });
    nb::class_<Label>(module, "Label", "A place in a stream, from when it is added.").def_ro("id", &Label::id);

    instruction_type =
        nb::class_<Made>(module, "Instruction", nb::is_final())
            .def(
                "render", [](const Made& self) { return self.instruction.item.word; }, "Its word, without any label.")
            .def("__repr__", [](const Made& self) { return self.instruction.text(); });
    static const std::array<PyType_Slot, 2> slots{{{Py_tp_call, reinterpret_cast<void*>(call_mnemonic)}}};
    nb::class_<Callable>(module, "Mnemonic", nb::type_slots(slots.data()), nb::is_final(),
                         "Call it with operands and flags to make an instruction. The active stream takes it.")
        .def(
            "ex",
            [](const Callable& self, const nb::args& operands) {
                return combine(handles_of(operands),
                               [&](std::vector<Value> values) { return Value(*self.form, std::move(values)); });
            },
            "The instruction as an expression, given all operands but the first.")
        .def_prop_ro("name", [](const Callable& self) { return self.form->name; })
        .def("__repr__", [](const Callable& self) { return self.form->usage(); });
}

void bind_resources(nb::class_<Code>& stream) {
    stream
        .def(
            "acquire", [](Code& self, const Bank* bank) { return OwnedRegister{self.stream.acquire(bank), self}; },
            "bank"_a = nb::none(), "A free register: without a bank, one for integers.")
        .def(
            "acquire",
            [](Code& self, const OwnedRegister& wanted) {
                return OwnedRegister{self.stream.acquire(wanted.reg), self};
            },
            "wanted"_a, "That very register.")
        .def("release",
             [](Code& self, const nb::args& registers) {
                 for (const nb::handle each : registers) {
                     const Operand operand = to_operand(each);
                     if (!std::holds_alternative<Register>(operand))
                         wrong_type(each, "a register or a variable");
                     self.stream.release(std::get<Register>(operand));
                 }
             })
        .def(
            "available", [](const Code& self, const Bank* bank) { return self.stream.available(bank); },
            "bank"_a = nb::none())
        .def(
            "result", [](const Code& self, const Bank* bank) { return OwnedRegister{self.stream.result(bank), self}; },
            "bank"_a = nb::none(), "The register that a run's result is taken from.")
        .def(
            "parameter",
            [](Code& self, unsigned index, const Bank* bank) {
                return OwnedRegister{self.stream.parameter(index, bank), self};
            },
            "index"_a, "bank"_a = nb::none(), "The register that an argument arrives in.")
        .def(
            "label", [](Code& self, std::string name) { return self.stream.label(std::move(name), caller()); },
            "name"_a = "")
        .def_prop_ro("entry", [](const Code& self) { return self.stream.entry(); })
        .def_prop_ro(
            "exit", [](const Code& self) { return self.stream.exit(); }, "A branch here ends the run.")
        .def(
            "keep", [](Code& self, nb::handle storage) { self.stream.keep(share(storage)); }, "storage"_a.none(),
            "Holds an object for as long as the stream or a run of it lasts.")
        .def(
            "address", [](Code& self, nb::handle array) { return to_word(array, self); }, "array"_a,
            "Where runs of this stream find an array. The stream holds it from now on.")
        .def(
            "reserve_local", [](Code& self, std::uint32_t bytes) { return self.stream.reserve_local(bytes); },
            "bytes"_a);
}

} // namespace

Code& current_sibling(Code& code) {
    Code* active = activity_of(code).code;
    return active && active->stream.is_sibling(code.stream) ? *active : code;
}

void define_mnemonic(nb::module_& module, const std::string& name, const Form& form) {
    module.attr(name.c_str()) = Callable{&form, &activity_of(form.target->name)};
}

void bind_streams(nb::module_& module) {
    bind_operands(module);
    nb::class_<Code> stream(module, "Stream", "A program under construction. `with` makes it the active stream.");
    stream
        .def(
            "__init__",
            [](Code* self, std::string_view target, bool allocate, bool schedule, const Processor* processor) {
                new (self) Code{Stream(activity_of(target).target, {allocate, schedule}),
                                processor ? *processor : default_processor()};
            },
            "target"_a = "spu", nb::kw_only(), "allocate"_a = false, "schedule"_a = false, "processor"_a = nb::none())
        .def(
            "__init__", [](Code* self, const Code& other) { new (self) Code{other.stream.sibling(), other.processor}; },
            "sibling"_a, "An empty stream that shares the other's registers, labels and storage.")
        .def("add", add, "more"_a, "Adds an instruction, a label or a sibling's contents, and returns the new length.")
        .def(
            "add_data", [](Code& self, nb::handle word) { self.stream.add_data(to_word(word, self)); }, "word"_a)
        .def(
            "align", [](Code& self, unsigned bytes) { self.stream.align(bytes); }, "bytes"_a)
        .def("__setitem__",
             [](Code& self, std::size_t index, const Made& made) { self.stream.replace(index, made.instruction); })
        .def("__len__", [](const Code& self) { return self.stream.size(); })
        .def(
            "clear", [](Code& self) { self.stream.clear(); }, "Removes the instructions and labels.")
        .def(
            "reset", [](Code& self) { self.stream.reset(); }, "Also releases every register and all storage.")
        .def_prop_ro(
            "revision", [](const Code& self) { return self.stream.revision(); }, "Differs after any change.")
        .def_prop_ro("target", [](const Code& self) { return self.stream.target().name; })
        .def_prop_ro("origin", [](const Code& self) { return self.stream.origin(); })
        .def("words",
             [](const Code& self) {
                 const std::span<const std::uint32_t> words = self.stream.words();
                 return std::vector(words.begin(), words.end());
             })
        .def("listing", [](const Code& self) { return self.stream.listing(); })
        .def("elf",
             [](const Code& self) {
                 const std::vector<std::uint8_t> bytes = self.stream.elf();
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def(
            "save", [](const Code& self, const std::filesystem::path& path) { self.stream.save(path); }, "path"_a,
            "Writes an executable for `cellar run`.")
        .def(
            "__enter__",
            [](nb::pointer_and_handle<Code> self) {
                Activity& activity = activity_of(*self.p);
                activity.outer.push_back(activity.get().release().ptr());
                activity.set(self.h);
                return nb::borrow(self.h);
            },
            nb::sig("def __enter__(self) -> typing.Self"))
        .def("__exit__", [](const Code& self, const nb::args&) {
            Activity& activity = activity_of(self);
            if (activity.outer.empty())
                return;
            const nb::object outer = nb::steal(activity.outer.back());
            activity.outer.pop_back();
            activity.set(outer);
        });
    bind_resources(stream);
    bind_runnable(stream, [](const Code& self) { return Job(self.stream); });

    module.def(
        "set_active",
        [](std::string_view target, std::optional<nb::handle_t<Code>> code, bool finished) {
            activity_of(target).set(code ? nb::handle(*code) : nb::none());
            activity_of(target).finished = finished;
        },
        "target"_a, "code"_a.none(), nb::kw_only(), "finished"_a = false,
        "Makes a stream take each of the target's instructions as it is made. If `finished`, it ignores another "
        "stream's.");
    module.def(
        "active", [](std::string_view target) { return activity_of(target).get(); },
        nb::sig("def active(target: str, /) -> Stream | None"));

    for (const Activity& activity : activities()) {
        nb::module_ own =
            module.def_submodule(nb::cast<std::string>(nb::cast(activity.target.name).attr("lower")()).c_str());
        for (const Form& form : activity.target.forms)
            define_mnemonic(own, form.name, form);
        for (const Bank* bank : activity.target.banks)
            own.attr(std::string(bank->prefix).c_str()) = nb::cast(bank, nb::rv_policy::reference);
    }
    using namespace spu::channel; // NOLINT(google-build-using-namespace)
    using namespace spu::command; // NOLINT(google-build-using-namespace)
    for (const auto& [name, number] : {std::pair("SIGNAL1", signal1),
                                       {"SIGNAL2", signal2},
                                       {"WRITE_DECREMENTER", write_decrementer},
                                       {"READ_DECREMENTER", read_decrementer},
                                       {"OUTBOUND_MAILBOX", outbound_mailbox},
                                       {"INBOUND_MAILBOX", inbound_mailbox},
                                       {"INTERRUPT_MAILBOX", interrupt_mailbox},
                                       {"PUT", put},
                                       {"GET", get},
                                       {"BARRIER", barrier},
                                       {"FENCE", fence},
                                       {"LIST", list}})
        module.attr("spu").attr(name) = number;
}

} // namespace cellar::python
