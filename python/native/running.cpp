// Processors, programs, runs and main memory.
#include "runnable.h"

#include <fmt/core.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <chrono>

namespace cellar::python {
namespace {

struct Executable {
    Program program;
    Processor processor;
};

std::span<const std::uint8_t> span_of(const nb::bytes& bytes) {
    return {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

/// The bytes at an array or an address. The host's changes have been brought in.
struct Reached {
    Reached(const Processor& processor, nb::handle place, std::optional<std::size_t> size) {
        address = to_word(place, {processor, [this](const std::shared_ptr<Buffer>& found) { buffer = found; }});
        if (buffer)
            bytes = buffer->bytes().subspan(address - buffer->address());
        if (!buffer || size > bytes.size())
            throw Error(fmt::format("no array holds {} bytes at {:#x}. Check the address and the size",
                                    size.value_or(1), address));
        bytes = bytes.first(size.value_or(bytes.size()));
        buffer->import_changes();
    }

    std::shared_ptr<Buffer> buffer;
    std::uint32_t address;
    std::span<std::uint8_t> bytes;
};

int export_storage(PyObject* self, Py_buffer* view, int flags) noexcept try {
    // The view has a copy, so that it stays good if the array grows.
    auto copy = std::make_unique<Storage>(nb::cast<const Storage&>(nb::handle(self)));
    PyBuffer_FillInfo(view, self, copy->buffer->bytes().data(), copy->length * copy->item_size, 0, flags);
    if ((flags & PyBUF_FORMAT) && (flags & PyBUF_ND)) {
        view->format = copy->format.data();
        view->itemsize = copy->item_size;
        view->shape = &copy->length;
        view->strides = view->strides ? &copy->item_size : nullptr;
    }
    view->internal = copy.release();
    return 0;
} catch (...) {
    raise_current();
    return -1;
}

void release_storage(PyObject* /*self*/, Py_buffer* view) { delete static_cast<Storage*>(view->internal); }

void bind_memory(nb::module_& module) {
    nb::class_<Processor>(module, "Processor", "Main memory, and as many cores as its runs need.")
        .def(
            "__init__",
            [](Processor* self, std::string_view text) {
                Options options = Options::from_environment();
                options.apply(text);
                new (self) Processor(options);
            },
            "options"_a = "", "`options` are those of `cellar run`.")
        .def_static(
            "default", [] { return default_processor(); }, "The one that is used where none is given.")
        .def(
            "read",
            [](const Processor& self, nb::handle place, std::optional<std::size_t> size) {
                const Reached reached(self, place, size);
                return nb::bytes(reached.bytes.data(), reached.bytes.size());
            },
            "place"_a, "size"_a = nb::none(), "The bytes at an array or an address, as programs see them.")
        .def(
            "write",
            [](const Processor& self, nb::handle place, const nb::bytes& bytes) {
                const Reached reached(self, place, bytes.size());
                std::ranges::copy(span_of(bytes), reached.bytes.begin());
                reached.buffer->export_changes();
            },
            "place"_a, "data"_a)
        .def("cancel_all", &Processor::cancel_all, nb::call_guard<nb::gil_scoped_release>());

    static const std::array<PyType_Slot, 3> slots{{{Py_bf_getbuffer, reinterpret_cast<void*>(export_storage)},
                                                   {Py_bf_releasebuffer, reinterpret_cast<void*>(release_storage)}}};
    nb::class_<Storage>(module, "Storage", nb::type_slots(slots.data()), "Main memory, as the base of Array.")
        .def(
            "__init__",
            [](Storage* self, const Processor& processor, std::size_t bytes) {
                new (self) Storage{processor.allocate(bytes)};
            },
            "processor"_a, "capacity"_a)
        .def(
            "arrange",
            [](Storage& self, const Processor& processor, std::string format, std::uint32_t item_size,
               std::uint32_t length) {
                if (const std::size_t bytes = std::size_t{item_size} * length; bytes > self.buffer->bytes().size()) {
                    const auto larger = processor.allocate(std::max(bytes, 2 * self.buffer->bytes().size()));
                    std::ranges::copy(self.buffer->bytes(), larger->bytes().begin());
                    self.buffer = larger;
                }
                self.format = std::move(format), self.item_size = item_size, self.length = length;
            },
            "processor"_a, "format"_a, "item_size"_a, "length"_a,
            "Sets what it holds, and moves it if that needs more room.")
        .def("__len__", [](const Storage& self) { return self.length; })
        .def_ro("itemsize", &Storage::item_size)
        .def_prop_ro("address", [](const Storage& self) { return self.buffer->address(); });
}

std::uint32_t address_of(const Program& program, std::string_view name) {
    if (const std::optional<std::uint32_t> address = program.symbol(name))
        return *address;
    throw Error(fmt::format("{} has no symbol '{}'. Check the name, and that it is not static", program.name(), name));
}

void bind_programs(nb::module_& module) {
    nb::class_<Executable> program(module, "Program", "An SPU executable. The arguments of a run are `main`'s three.");
    program
        .def(
            "__init__",
            [](Executable* self, const nb::bytes& elf, const Processor* processor) {
                new (self) Executable{Program::parse(span_of(elf)), processor ? *processor : default_processor()};
            },
            "elf"_a, "processor"_a = nb::none())
        .def(
            "__init__",
            [](Executable* self, const std::filesystem::path& path, const Processor* processor) {
                new (self) Executable{Program::read(path), processor ? *processor : default_processor()};
            },
            "path"_a, "processor"_a = nb::none())
        .def(
            "symbol", [](const Executable& self, std::string_view name) { return address_of(self.program, name); },
            "name"_a)
        .def("listing", [](const Executable& self) { return self.program.disassemble(); })
        .def("elf",
             [](const Executable& self) { return nb::bytes(self.program.image().data(), self.program.image().size()); })
        .def(
            "call",
            [](const Executable& self, std::string name, const nb::args& arguments, nb::handle mailbox,
               Timeout timeout) {
                return run_job(with_arguments({self.program, std::move(name), {}}, self.processor, arguments, mailbox),
                               self.processor, timeout);
            },
            "function"_a, "arguments"_a, "mailbox"_a = nb::tuple(), "timeout"_a = nb::none(),
            "Calls one function. Arrays are copied to local store and back, and passed as pointers.")
        .def(
            "time_call",
            [](const Executable& self, std::string name, const nb::args& arguments, nb::handle mailbox,
               Timeout timeout) {
                return time_job(with_arguments({self.program, std::move(name), {}}, self.processor, arguments, mailbox),
                                self.processor, timeout);
            },
            "function"_a, "arguments"_a, "mailbox"_a = nb::tuple(), "timeout"_a = nb::none(),
            "The same in the cycle model.");
    bind_runnable(program, [](const Executable& self) { return Job(self.program); });
}

void join(std::span<const Run> runs, Timeout timeout) try {
    const nb::gil_scoped_release unlocked;
    Run::join(runs, make_poll(timeout));
} catch (const nb::python_error& error) {
    if (error.matches(PyExc_KeyboardInterrupt))
        std::ranges::for_each(runs, &Run::cancel);
    throw;
}

std::uint32_t local_address(const Running& self, nb::handle place) {
    if (nb::isinstance<nb::str>(place) && self.program)
        return address_of(*self.program, nb::cast<std::string_view>(place));
    return pack(Type::u32, std::array{Number(to_integer(place))})[0];
}

Mailbox outbox(bool interrupt) { return interrupt ? Mailbox::interrupt : Mailbox::outbound; }

void bind_spe(nb::class_<Running>& run) {
    run.def(
           "send", [](const Running& self, nb::handle word) { self.run.send(to_word(word, Lender(self.processor))); },
           "word"_a, "Queues a word, or an array's address, for the inbound mailbox.")
        .def(
            "signal",
            [](const Running& self, unsigned number, nb::handle word) {
                self.run.signal(number, to_word(word, Lender(self.processor)));
            },
            "number"_a, "word"_a)
        .def(
            "set_signal_or_mode",
            [](const Running& self, unsigned number, bool on) { self.run.spe().set_signal_or_mode(number, on); },
            "number"_a, "on"_a = true)
        .def(
            "receive",
            [](const Running& self, bool interrupt, Timeout timeout) {
                return self.run.receive(outbox(interrupt), make_poll(timeout));
            },
            nb::kw_only(), "interrupt"_a = false, "timeout"_a = nb::none(), nb::call_guard<nb::gil_scoped_release>(),
            "Waits for a word from the outbound mailbox, or from the interrupting one.")
        .def(
            "waiting", [](const Running& self, bool interrupt) { return self.run.available(outbox(interrupt)); },
            nb::kw_only(), "interrupt"_a = false, "How many words can be received at once.")
        .def_prop_ro(
            "room", [](const Running& self) { return self.run.available(Mailbox::inbound); }, "In the inbound mailbox.")
        .def_prop_ro(
            "address", [](const Running& self) { return self.run.address(); }, "Of the SPE's window in main memory.")
        .def_prop_ro("stop_code", [](const Running& self) { return self.run.stop().code; })
        .def_prop_ro(
            "exit_status",
            [](const Running& self) {
                const Stop stop = self.run.stop();
                return stop.reason == Stop::Reason::exited ? std::optional(stop.exit_status) : std::nullopt;
            },
            "None unless the SPU has exited.")
        .def(
            "read",
            [](const Running& self, nb::handle place, nb::handle into) {
                const Reached reached(self.processor, into, {});
                self.run.spe().read_local_store(local_address(self, place), reached.bytes);
                reached.buffer->export_changes();
            },
            "place"_a, "into"_a, "Fills an array from local store, at an address or a symbol.")
        .def(
            "write",
            [](const Running& self, nb::handle place, nb::handle array) {
                self.run.spe().write_local_store(local_address(self, place), Reached(self.processor, array, {}).bytes);
            },
            "place"_a, "array"_a)
        .def(
            "proxy_dma",
            [](const Running& self, std::uint32_t command, nb::handle place, nb::handle address, std::uint32_t size) {
                const Reached reached(self.processor, address, size);
                self.run.spe().proxy_dma({command, local_address(self, place), reached.address, size});
                reached.buffer->export_changes();
            },
            "command"_a, "place"_a, "address"_a, "size"_a);
}

void bind_runs(nb::module_& module) {
    nb::class_<Running> run(module, "Run", "A job on a core of its own. Dropping it cancels it.");
    run.def(
           "join",
           [](nb::pointer_and_handle<Running> self, Timeout timeout) {
               join({&self.p->run, 1}, timeout);
               return nb::borrow<nb::typed<nb::object, Running>>(self.h);
           },
           "timeout"_a = nb::none(), "Waits for the end, and copies changes back to arrays.")
        .def_prop_ro("done", [](const Running& self) { return self.run.done(); })
        .def_prop_ro("cancelled", [](const Running& self) { return self.run.cancelled(); })
        .def_prop_ro(
            "integer", [](const Running& self) { return self.run.integer(); }, "The result, with a sign.")
        .def_prop_ro("real", [](const Running& self) { return self.run.real(); })
        .def(
            "lanes",
            [](const Running& self, Type type, const OwnedRegister* reg) {
                Quadword bits = reg ? self.run.get(reg->reg) : self.run.vector();
                for (std::uint32_t& word : bits)
                    word = __builtin_bswap32(word);
                const std::string format =
                    fmt::format(">{}{}", sizeof bits / size_of(type), "IBbHhIifd"[static_cast<int>(type)]);
                return nb::module_::import_("struct").attr("unpack")(format, nb::bytes(bits.data(), sizeof bits));
            },
            "type"_a = Type::u32, "reg"_a = nb::none(),
            nb::sig("def lanes(self, type: Type = ..., reg: Register | None = None) -> tuple[typing.Any, ...]"),
            "The vector result, or a register.")
        .def_prop_ro("instructions", [](const Running& self) { return self.run.instructions(); });
    for (const auto& [name, action] : {std::pair("cancel", &Run::cancel),
                                       {"suspend", &Run::suspend},
                                       {"resume", &Run::resume},
                                       {"synchronize", &Run::synchronize}})
        run.def(
            name, [action](const Running& self) { (self.run.*action)(); }, nb::call_guard<nb::gil_scoped_release>());
    bind_spe(run);
    module.def(
        "join",
        [](const std::vector<Running>& all, Timeout timeout) {
            std::vector<Run> runs;
            std::ranges::transform(all, std::back_inserter(runs), &Running::run);
            join(runs, timeout);
        },
        "runs"_a, "timeout"_a = nb::none(), "Joins them all. If one fails, the rest are cancelled.");
}

void bind_timing(nb::module_& module) {
    nb::class_<Timing::Counts>(module, "Counts")
        .def_ro("instructions", &Timing::Counts::instructions)
        .def_ro("paired", &Timing::Counts::paired, "Those that shared a cycle with the one before.")
        .def_prop_ro(
            "stalls",
            [](const Timing::Counts& self) {
                nb::typed<nb::dict, nb::str, nb::int_> stalls;
                for (std::size_t cause = 0; cause < self.stalls.size(); ++cause)
                    stalls[nb::cast(Timing::stall_names[cause])] = self.stalls[cause];
                return stalls;
            },
            "Cycles lost, by cause.");
    nb::class_<Timing::Line, Timing::Counts>(module, "Line")
        .def_ro("address", &Timing::Line::address)
        .def_ro("text", &Timing::Line::text);
    nb::class_<Timing>(module, "Timing", "Where a run's cycles would go on a real SPE. Print it for a table.")
        .def_ro("cycles", &Timing::cycles)
        .def_ro("total", &Timing::total)
        .def_ro("lines", &Timing::lines)
        .def("__str__", &Timing::report);
}

} // namespace

Poll make_poll(Timeout timeout) {
    using Clock = std::chrono::steady_clock;
    return [timeout, start = timeout ? Clock::now() : Clock::time_point()] {
        const nb::gil_scoped_acquire lock;
        if (PyErr_CheckSignals() != 0)
            throw nb::python_error();
        if (timeout && std::chrono::duration<double>(Clock::now() - start).count() >= *timeout) {
            PyErr_SetString(PyExc_TimeoutError,
                            fmt::format("the program is still running after {} s", *timeout).c_str());
            throw nb::python_error();
        }
        return nb::cast<int>(nb::module_::import_("threading").attr("active_count")()) > 1;
    };
}

Job with_arguments(Job job, const Processor& processor, const nb::args& arguments, nb::handle mailbox) {
    const Lender lender(processor, [&job](const std::shared_ptr<Buffer>& buffer) { job.buffers.push_back(buffer); });
    for (const nb::handle argument : arguments) {
        if (is_array(argument))
            job.arguments.emplace_back(to_buffer(argument, processor));
        else if (const std::optional<std::vector<Number>> lanes = to_lanes(argument, lender))
            job.arguments.emplace_back(pack(Type::bits, *lanes));
        else
            std::visit([&](auto number) { job.arguments.emplace_back(number); }, to_number(argument, lender));
    }
    for (const nb::handle word : mailbox)
        job.mailbox.push_back(to_word(word, lender));
    return job;
}

Running run_job(Job job, const Processor& processor, Timeout timeout) {
    std::optional<Program> program = job.program;
    const nb::gil_scoped_release unlocked;
    const Run run = processor.run(std::move(job), make_poll(timeout));
    return {run, processor, std::move(program)};
}

Timing time_job(Job job, const Processor& processor, Timeout timeout) {
    const nb::gil_scoped_release unlocked;
    return processor.time(std::move(job), make_poll(timeout));
}

void bind_running(nb::module_& module) {
    bind_memory(module);
    bind_timing(module);
    bind_runs(module);
    bind_programs(module);
}

} // namespace cellar::python
