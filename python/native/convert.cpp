#include "bindings.h"

#include <fmt/core.h>

#include <malloc.h>
#include <unistd.h>

#include <charconv>
#include <cmath>

namespace cellar::python {
namespace {

/// While it lasts, the object's memory can be neither freed nor moved.
struct View : Py_buffer {
    explicit View(nb::handle object) : Py_buffer{} {
        if (PyObject_GetBuffer(object.ptr(), this, PyBUF_RECORDS_RO) != 0)
            throw nb::python_error();
    }
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() {
        if (!Py_IsInitialized()) {
            pin.release();
            return;
        }
        const nb::gil_scoped_acquire lock;
        pin.reset();
        PyBuffer_Release(this);
    }

    /// NumPy's `resize(refcheck=False)` heeds only a weak reference.
    nb::object pin;

    std::string_view layout() const { return format ? format : "B"; }
};

/// Reads an item's format, as PEP 3118 writes it, for the bytes that must be swapped.
class FormatReader {
public:
    static std::vector<HostArray::Swap> swaps_of(std::string_view format, std::size_t item_size) {
        FormatReader reader(format, false);
        // Before Python 3.12, ctypes leaves a structure's padding out, and calls a packed one a byte. NumPy, which
        // never writes '<' here, may leave out only the padding at the end.
        const bool ctypes = format.find('<') != format.npos;
        if (reader.offset_ != item_size && ctypes)
            reader = FormatReader(format, true);
        if (reader.offset_ != item_size && (ctypes || !format.starts_with('T')))
            throw Error(
                fmt::format("items of {} bytes do not match their format '{}', as with unions and packed ctypes "
                            "structures. Use a NumPy record array",
                            item_size, format));
        return std::move(reader.swaps_);
    }

private:
    FormatReader(std::string_view format, bool padded) : format_(format), rest_(format), padded_(padded) {
        read_members();
    }

    void align(std::size_t size) { offset_ = (offset_ + size - 1) & -size; }

    char take() {
        if (rest_.empty())
            refuse();
        return std::exchange(rest_, rest_.substr(1)).front();
    }
    bool accept(char letter) { return rest_.starts_with(letter) && take(); }

    std::size_t read_count() {
        std::size_t count = 1;
        rest_.remove_prefix(std::from_chars(rest_.begin(), rest_.end(), count).ptr - rest_.begin());
        return count;
    }

    /// Returns the size of the largest number among them.
    std::size_t read_members() {
        std::size_t largest = 1;
        while (!rest_.empty() && !accept('}')) {
            std::size_t count = 1;
            for (bool more = accept('('); more; more = take() == ',')
                count *= read_count();
            if (rest_.find_first_of("@=<>!^") == 0)
                order_ = take();
            count *= read_count();
            count *= accept('Z') ? 2 : 1;
            const char letter = take();
            largest = std::max(largest, letter == 'T' ? add_structures(count) : add_numbers(letter, count));
            for (bool in_name = accept(':'); in_name;)
                in_name = take() != ':';
        }
        return largest;
    }

    std::size_t add_structures(std::size_t count) {
        take();
        const std::size_t alignment = padded_ ? FormatReader(*this).read_members() : 1;
        for (const std::string_view members = rest_; align(alignment), count-- > 0; read_members())
            rest_ = members;
        return alignment;
    }

    std::size_t add_numbers(char letter, std::size_t count) {
        const auto among = [letter](std::string_view letters) { return letters.find(letter) != letters.npos; };
        const bool native = order_ == '@' || order_ == '^';
        const std::size_t size = among("xcbB?sp")                            ? 1
                                 : among("hHeu")                             ? 2
                                 : among("qQnNd") || (among("lL") && native) ? 8
                                 : among("iIlLfw")                           ? 4
                                                                             : 0;
        if (size == 0)
            refuse();
        if (order_ == '@' || padded_)
            align(size);
        for (std::size_t n = 0; n < count && size > 1 && order_ != '>' && order_ != '!'; ++n)
            swaps_.push_back({offset_ + n * size, size});
        offset_ += count * size;
        return size;
    }

    [[noreturn]] void refuse() const {
        throw Error(
            fmt::format("a program cannot use an array of format '{}'. Give one of integers or floats", format_));
    }

    std::string_view format_, rest_;
    bool padded_;
    std::vector<HostArray::Swap> swaps_;
    char order_ = '@';
    std::size_t offset_ = 0;
};

/// The format of a NumPy record loses the padding at the end of one that is nested, so this follows the `dtype`.
void add_record_swaps(nb::handle dtype, std::size_t offset, std::vector<HostArray::Swap>& swaps) {
    const auto size = nb::cast<std::size_t>(dtype.attr("itemsize"));
    if (const nb::object inner = dtype.attr("base"); !inner.is(dtype)) {
        for (std::size_t at = 0; at < size; at += nb::cast<std::size_t>(inner.attr("itemsize")))
            add_record_swaps(inner, offset + at, swaps);
    } else if (const nb::object names = dtype.attr("names"); !names.is_none()) {
        for (const nb::handle name : names) {
            const nb::object field = dtype.attr("fields")[name];
            add_record_swaps(field[0], offset + nb::cast<std::size_t>(field[1]), swaps);
        }
    } else if (size != 0) {
        const View one(nb::module_::import_("numpy").attr("empty")(1, dtype));
        for (const HostArray::Swap& swap : FormatReader::swaps_of(one.layout(), size))
            swaps.push_back({offset + swap.offset, swap.size});
    }
}

std::shared_ptr<Buffer> lend(nb::handle object, const Processor& processor, bool in_place = false) {
    const auto view = std::make_shared<View>(object);
    if (PyType_SUPPORTS_WEAKREFS(Py_TYPE(object.ptr())))
        view->pin = nb::weakref(object);
    HostArray array{.data = static_cast<std::uint8_t*>(view->buf),
                    .item_size = static_cast<std::size_t>(view->itemsize),
                    .writable = !view->readonly};
    if (view->layout().starts_with('T') && nb::hasattr(object, "dtype"))
        add_record_swaps(object.attr("dtype"), 0, array.swaps);
    else
        array.swaps = FormatReader::swaps_of(view->layout(), view->itemsize);
    for (int n = 0; n < view->ndim && view->strides; ++n)
        array.axes.push_back({static_cast<std::size_t>(view->shape[n]), view->strides[n]});
    if (!view->strides)
        array.axes.push_back({static_cast<std::size_t>(view->len / view->itemsize), view->itemsize});
    return processor.lend(
        array, view, in_place ? std::optional<std::uint32_t>(reinterpret_cast<uintptr_t>(view->buf)) : std::nullopt);
}

/// Below 4 GiB there is only the heap, and only that of a Python which is loaded at a fixed address.
bool may_be_host_address(std::int64_t address) {
    const auto heap_end = reinterpret_cast<std::intptr_t>(sbrk(0));
    static const std::intptr_t heap_start = heap_end - static_cast<std::intptr_t>(mallinfo2().arena);
    return address > UINT32_MAX || (address >= heap_start && address <= heap_end && address < Processor::first_address);
}

/// CorePy programs take addresses from `array.buffer_info()`, which does not say whose they are. A low one may also be
/// a number that is meant as such, so its array is lent at that very address, and the number is the same either way.
std::optional<std::int64_t> find_host_array(std::int64_t address, const Lender& lender) {
    if (!may_be_host_address(address) || !PyMapping_HasKeyString(PyImport_GetModuleDict(), "corepy"))
        return std::nullopt;
    const nb::object array_type = nb::module_::import_("array").attr("array");
    nb::object owner;
    std::int64_t offset = 0;
    for (const nb::handle object : nb::module_::import_("gc").attr("get_objects")()) {
        if (!PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(array_type.ptr())))
            continue;
        const View view(object);
        const std::int64_t from_start = address - reinterpret_cast<intptr_t>(view.buf);
        // The end of one array may be the start of another.
        if (view.len && from_start >= 0 && (from_start < view.len || (from_start == view.len && !owner.is_valid())))
            owner = nb::borrow(object), offset = from_start;
    }
    if (!owner.is_valid())
        return std::nullopt;
    const std::shared_ptr<Buffer> buffer = lend(owner, lender.processor, address <= UINT32_MAX);
    lender.keep(buffer);
    return buffer->address() + offset;
}

} // namespace

void wrong_type(nb::handle object, const char* wanted) {
    throw nb::type_error(fmt::format("expected {}, not {}", wanted, Py_TYPE(object.ptr())->tp_name).c_str());
}

std::int64_t to_integer(nb::handle object) {
    if (PyFloat_Check(object.ptr()) && std::fmod(PyFloat_AS_DOUBLE(object.ptr()), 1) == 0)
        return to_integer(nb::int_(object));
    if (!PyIndex_Check(object.ptr()))
        wrong_type(object, "a whole number");
    int overflow = 0;
    const std::int64_t number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (number == -1 && PyErr_Occurred())
        throw nb::python_error();
    if (overflow)
        throw Error("that number does not fit in 64 bits with a sign. Give a smaller one");
    return number;
}

bool is_array(nb::handle object) { return PyObject_CheckBuffer(object.ptr()) && View(object).ndim > 0; }

std::shared_ptr<Buffer> to_buffer(nb::handle object, const Processor& processor) {
    if (const Storage* storage = nullptr; nb::try_cast(object, storage, false) && storage)
        return storage->buffer;
    if (!PyObject_CheckBuffer(object.ptr()))
        wrong_type(object, "an array");
    return lend(object, processor);
}

std::optional<Type> item_type(nb::handle object) {
    const View view(object);
    const char letter = view.layout().size() <= 2 ? view.layout().back() : 'T';
    std::optional<Type> type;
    if (letter == 'f' || letter == 'd')
        type = letter == 'f' ? Type::f32 : Type::f64;
    else if (std::string_view("bhilBHIL?").find(letter) != std::string_view::npos && view.itemsize <= 4)
        type = std::array{
            Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32}[view.itemsize / 2 * 2 + (letter >= 'a')];
    return type;
}

Number to_number(nb::handle object, const Lender& lender) {
    if (is_array(object)) {
        const std::shared_ptr<Buffer> buffer = to_buffer(object, lender.processor);
        lender.keep(buffer);
        return std::int64_t{buffer->address()};
    }
    if (!PyIndex_Check(object.ptr())) {
        if (!nb::hasattr(object, "__float__"))
            wrong_type(object, "a number, an array, a register or a variable");
        return static_cast<double>(nb::float_(object));
    }
    const std::int64_t number = to_integer(object);
    if (number >= Processor::first_address && number <= UINT32_MAX)
        if (const std::shared_ptr<Buffer> buffer = lender.processor.find(number))
            lender.keep(buffer);
    return find_host_array(number, lender).value_or(number);
}

std::optional<std::vector<Number>> to_lanes(nb::handle object, const Lender& lender) {
    if (!PyList_Check(object.ptr()) && !PyTuple_Check(object.ptr()) && !PyRange_Check(object.ptr()))
        return std::nullopt;
    if (nb::len(object) > sizeof(Quadword))
        throw Error(fmt::format("a vector cannot hold {} numbers. Put them in an array", nb::len(object)));
    std::vector<Number> lanes;
    for (const nb::handle lane : object)
        lanes.push_back(to_number(lane, lender));
    return lanes;
}

Value to_value(nb::handle object, const Lender& lender) {
    if (nb::isinstance<Expression>(object))
        return nb::cast<const Expression&>(object).value;
    if (nb::isinstance<OwnedRegister>(object))
        return nb::cast<const OwnedRegister&>(object).reg;
    const std::optional<std::vector<Number>> lanes = to_lanes(object, lender);
    return lanes ? *lanes : std::vector{to_number(object, lender)};
}

std::uint32_t to_word(nb::handle object, const Lender& lender) {
    return pack(Type::u32, std::array{to_number(object, lender)})[0];
}

} // namespace cellar::python
