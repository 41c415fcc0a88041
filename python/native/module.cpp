#include "bindings.h"

#include <cstring>

namespace cellar::python {
namespace {

// These last as long as the process, for they may be needed while the interpreter shuts down.
PyObject* error_type = nullptr;
PyObject* fault_type = nullptr;

void raise(const Error& error) {
    const nb::handle type = error.exit_status() == refused_status ? error_type : fault_type;
    const char* text = error.what();
    const nb::object exception = type(nb::steal(PyUnicode_DecodeUTF8(text, std::strlen(text), "replace")));
    exception.attr("exit_status") = error.exit_status();
    PyErr_SetObject(type.ptr(), exception.ptr());
}

} // namespace

const Processor& default_processor() {
    static const Processor* processor = nullptr;
    if (!processor) {
        const auto* made = processor = new Processor;
        nb::module_::import_("atexit").attr("register")(nb::cpp_function([made] { made->cancel_all(); }));
        nb::module_::import_("os").attr("register_at_fork")("after_in_child"_a =
                                                                nb::cpp_function([] { processor = nullptr; }));
    }
    return *processor;
}

void raise_current() noexcept {
    try {
        try {
            throw;
        } catch (const Error& error) {
            raise(error);
        }
    } catch (nb::python_error& error) {
        error.restore();
    } catch (const nb::builtin_exception& error) {
        PyErr_SetString(PyExc_TypeError, error.what());
    } catch (const nb::cast_error&) {
        PyErr_SetString(PyExc_TypeError, "that object has not been initialised");
    } catch (...) {
        PyErr_NoMemory();
    }
}

std::shared_ptr<void> share(nb::handle object) {
    return {object.inc_ref().ptr(), [](PyObject* held) {
                if (!Py_IsInitialized())
                    return;
                const nb::gil_scoped_acquire lock;
                Py_DECREF(held);
            }};
}

} // namespace cellar::python

NB_MODULE(_native, module) {        // NOLINT
    using namespace cellar::python; // NOLINT(google-build-using-namespace)
    nb::set_leak_warnings(false);
    nb::dict members;
    members["exit_status"] = cellar::refused_status;
    error_type = PyErr_NewExceptionWithDoc("cellar._native.Error", "Bad input or a broken rule, with its cure.",
                                           nullptr, members.ptr());
    fault_type =
        PyErr_NewExceptionWithDoc("cellar._native.Fault", "A running program has broken a rule.", error_type, nullptr);
    module.attr("Error") = nb::handle(error_type);
    module.attr("Fault") = nb::handle(fault_type);
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const cellar::Error& error) {
            raise(error);
        }
    });

    bind_streams(module);
    bind_values(module);
    bind_running(module);
    bind_corepy_forms(module);
}
