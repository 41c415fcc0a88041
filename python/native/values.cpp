// Expressions, variables, loops and the DMA helpers.
#include "bindings.h"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace cellar::python {
namespace {

Expression apply(Operator op, std::initializer_list<nb::handle> operands) {
    return combine(operands, [op](std::vector<Value> values) { return Value(op, std::move(values)); });
}

Code& code_of(Settable& variable) { return current_sibling(*variable.code); }

void set(Settable& variable, nb::handle value) {
    Code& code = code_of(variable);
    assign(code.stream, variable.value, to_value(value, code));
}

Settable make_variable(Code& code, Type type, nb::handle first, bool vector, nb::handle reg) {
    const std::optional<Value> value = first.is_none() ? std::nullopt : std::optional(to_value(first, code));
    if (reg.is_none())
        return {{vector ? Variable::vector(code.stream, type, value) : Variable(code.stream, type, value), code}};
    const std::optional<Register> given = to_value(reg, code).held_in();
    if (!given)
        wrong_type(reg, "a register");
    if (const Bank& bank = bank_for(code.stream.target(), type, vector); given->bank != &bank)
        throw Error(fmt::format("this variable needs a {} register, not {}", bank.name, given->name()));
    Variable variable(code.stream, *given, type);
    if (value)
        variable = *value;
    return {{variable, code}};
}

void bind_expressions(nb::module_& module) {
    nb::enum_<Type>(module, "Type", "Of a scalar, or of each lane of a vector. `bits` goes with any other.")
        .value("bits", Type::bits)
        .value("u8", Type::u8)
        .value("i8", Type::i8)
        .value("u16", Type::u16)
        .value("i16", Type::i16)
        .value("u32", Type::u32)
        .value("i32", Type::i32)
        .value("f32", Type::f32)
        .value("f64", Type::f64);
    module.def("size_of", size_of, "type"_a, "In bytes.");

    nb::class_<Expression> value(module, "Value", "An expression, which becomes instructions when it is assigned.");
    value
        .def(
            "__init__",
            [](Expression* self, nb::handle of, Type type) {
                new (self)
                    Expression(combine({&of, 1}, [type](const std::vector<Value>& one) { return one[0].as(type); }));
            },
            "of"_a, "type"_a, "The bits of a register or a value, as that type.")
        .def_prop_ro("type", [](const Expression& self) { return self.value.type(); })
        .def("__bool__",
             [](const Expression&) -> bool {
                 throw nb::type_error("an expression has no value until the program runs. Use branch_if or select");
             })
        .def("__hash__", [](nb::handle self) { return reinterpret_cast<std::uintptr_t>(self.ptr()); });
    // NumPy would otherwise apply the operator to each element.
    value.attr("__array_ufunc__") = nb::none();
    using enum Operator;
    for (const auto& [name, op] : {std::pair("add", add),
                                   {"sub", subtract},
                                   {"mul", multiply},
                                   {"truediv", divide},
                                   {"and", and_},
                                   {"or", or_},
                                   {"xor", xor_},
                                   {"lshift", shift_left},
                                   {"rshift", shift_right}}) {
        value.def(fmt::format("__{}__", name).c_str(), [op](nb::handle a, nb::handle b) { return apply(op, {a, b}); });
        value.def(fmt::format("__r{}__", name).c_str(), [op](nb::handle b, nb::handle a) { return apply(op, {a, b}); });
    }
    for (const auto& [name, op] : {std::pair("__eq__", equal),
                                   {"__ne__", unequal},
                                   {"__lt__", less},
                                   {"__le__", less_equal},
                                   {"__gt__", greater},
                                   {"__ge__", greater_equal}})
        value.def(name, [op](nb::handle a, nb::handle b) { return apply(op, {a, b}); }, nb::is_operator());
    for (const auto& [name, op] : {std::pair("__neg__", negate), {"__invert__", invert}, {"__abs__", absolute}})
        value.def(name, [op](nb::handle a) { return apply(op, {a}); });
    module.def("sqrt", [](nb::handle a) { return apply(root, {a}); });
    for (const auto& [name, op] :
         {std::pair("fmadd", multiply_add), {"fmsub", multiply_subtract}, {"select", Operator::select}})
        module.def(name, [op](nb::handle a, nb::handle b, nb::handle c) { return apply(op, {a, b, c}); });

    nb::class_<Settable, Expression> variable(module, "Variable", "A register with a type. Assign to its `v`.");
    variable
        .def(
            "__init__",
            [](Settable* self, Code& code, Type type, nb::handle first, bool vector, nb::handle reg) {
                new (self) Settable(make_variable(code, type, first, vector, reg));
            },
            "code"_a, "type"_a, "value"_a = nb::none(), nb::kw_only(), "vector"_a = false, "reg"_a = nb::none())
        .def_prop_rw(
            "v", [](const Settable& self) -> Expression { return self; }, set)
        .def_prop_ro("reg", [](const Settable& self) { return OwnedRegister{*self.value.held_in(), self.code}; })
        .def_prop_ro("stream", [](const Settable& self) { return *self.code; })
        .def(
            "load",
            [](Settable& self, nb::handle address, nb::handle offset) {
                Code& code = code_of(self);
                load(code.stream, self.value, to_value(address, code), to_value(offset, code));
            },
            "address"_a, "offset"_a = 0)
        .def(
            "store",
            [](Settable& self, nb::handle address, nb::handle offset) {
                Code& code = code_of(self);
                store(code.stream, self.value, to_value(address, code), to_value(offset, code));
            },
            "address"_a, "offset"_a = 0)
        .def("release", [](Settable& self) { self.code->stream.release(*self.value.held_in()); })
        .def("__repr__", [](const Settable& self) { return self.value.held_in()->name(); });
    // Without these, `x += 1` would quietly rebind the name and add nothing to the stream.
    for (const char* name : {"add", "sub", "mul", "truediv", "and", "or", "xor", "lshift", "rshift"})
        variable.def(
            fmt::format("__i{}__", name).c_str(),
            [name](nb::pointer_and_handle<Settable> self, nb::handle other) {
                set(*self.p, self.h.attr(fmt::format("__{}__", name).c_str())(other));
                return nb::borrow<nb::typed<nb::object, Settable>>(self.h);
            },
            nb::sig(fmt::format("def __i{}__(self, other: object, /) -> typing.Self", name).c_str()));

    module.def(
        "assign",
        [](Code& code, nb::handle to, nb::handle from) {
            assign(code.stream, to_value(to, code), to_value(from, code));
        },
        "code"_a, "to"_a, "value"_a, "Assigns to a variable or a plain register.");
    module.def(
        "branch_if",
        [](Code& code, nb::handle condition, Label target, bool likely) {
            branch_if(code.stream, to_value(condition, code), target, likely);
        },
        "code"_a, "condition"_a, "target"_a, "likely"_a = false,
        "Branches if the value, or its first word, is not zero.");
    module.def("rank", [](const Code& code) { return Expression{rank(code.stream), code}; }, "code"_a);
    module.def("ranks", [](const Code& code) { return Expression{ranks(code.stream), code}; }, "code"_a);
    module.def(
        "recipe",
        [](const Bank& bank, const nb::callable& recipe, const nb::args& operands) {
            return combine(handles_of(operands), [&](std::vector<Value> values) {
                return Value(
                    bank,
                    [recipe = share(recipe)](Stream& stream, const Register& result, std::span<const Operand> sources) {
                        const Code code{stream, default_processor()};
                        nb::list given;
                        for (const Operand& source : sources)
                            if (const auto* reg = std::get_if<Register>(&source))
                                given.append(OwnedRegister{*reg, code});
                            else
                                given.append(std::get<std::int64_t>(source));
                        nb::handle(static_cast<PyObject*>(recipe.get()))(code, OwnedRegister{result, code}, *given);
                    },
                    std::move(values));
            });
        },
        "bank"_a, "function"_a, "operands"_a, "An expression that is computed by `function(code, result, *operands)`.");
}

struct Iteration {
    Code code;
    std::shared_ptr<Loop> loop;
    /// For a zip.
    std::vector<std::shared_ptr<Loop>> members;
    bool in_body = false;

    Settable wrap(const Variable& variable) const { return {{variable, code}}; }
};
struct OverElements : Iteration {};
struct Zipped : Iteration {};
struct OverBlocks : Iteration {};

nb::object step(Iteration& self) {
    if (std::exchange(self.in_body, false)) {
        self.loop->close();
        throw nb::stop_iteration();
    }
    nb::list variables;
    for (const Variable& variable : self.loop->open())
        variables.append(self.wrap(variable));
    self.in_body = true;
    return self.members.empty() ? nb::object(variables[0]) : nb::tuple(variables);
}

OverElements make_elements(Code& code, nb::handle array, nb::handle length, std::optional<Type> type, bool vectors,
                           unsigned stride, bool loads, bool stores, bool parallel) {
    const bool whole = is_array(array);
    if (whole && &code.stream.target() == &spu::target())
        throw Error("an SPU reaches an array only by DMA. Loop over its Blocks, and over the Elements of each block");
    const std::optional<Type> own_type = whole ? item_type(array) : std::nullopt;
    if ((!type && !own_type) || (!whole && length.is_none()))
        throw Error("give the elements' `type` and `length`, or an array of integers of up to 32 bits or of floats");
    const Type element = type ? *type : *own_type;
    const Value address = to_value(array, code);
    const std::int64_t most = whole ? to_buffer(array, code.processor)->bytes().size() / size_of(element) : INT64_MAX;
    const Value count = length.is_none() ? Value(most) : to_value(length, code);
    if (count.integer() > most)
        throw Error(fmt::format("the array has {} elements, not {}. Give no more than it has", most, *count.integer()));
    const auto loop = std::make_shared<Elements>(code.stream, address, count, element, vectors, stride);
    loop->loads = loads, loop->stores = stores, loop->parallel = parallel;
    return {{code, loop}};
}

Value size_or_whole(nb::handle bytes, nb::handle array, Code& code) {
    return bytes.is_none() ? Value(to_buffer(array, code.processor)->bytes().size()) : to_value(bytes, code);
}

void bind_loops(nb::module_& module) {
    nb::class_<Iteration> loop(module, "Loop", "As `range`. The body runs once, and what it adds is what repeats.");
    loop.def(
            "__init__",
            [](Iteration* self, Code& code, nb::handle start, nb::handle stop, nb::handle step, Type type,
               bool parallel, bool count_register) {
                const auto made =
                    std::make_shared<Loop>(code.stream, stop.is_none() ? 0 : to_value(start, code),
                                           to_value(stop.is_none() ? start : stop, code), to_integer(step));
                made->type = type, made->parallel = parallel, made->use_count_register = count_register;
                new (self) Iteration{code, made};
            },
            "code"_a, "start"_a, "stop"_a = nb::none(), "step"_a = 1, nb::kw_only(), "type"_a = Type::i32,
            "parallel"_a = false, "count_register"_a = false)
        .def(
            "__iter__",
            [](nb::pointer_and_handle<Iteration> self) {
                self.p->in_body = false;
                return nb::borrow(self.h);
            },
            nb::sig("def __iter__(self) -> typing.Self"))
        .def("__next__", step, nb::sig("def __next__(self) -> typing.Any"))
        .def_prop_rw(
            "parallel", [](const Iteration& self) { return self.loop->parallel; },
            [](Iteration& self, bool on) { self.loop->parallel = on; }, "Whether each rank takes only its own block.")
        .def_prop_ro(
            "next", [](const Iteration& self) { return self.loop->next(); }, "The label for `continue`.")
        .def_prop_ro(
            "done", [](const Iteration& self) { return self.loop->done(); }, "The label for `break`.")
        .def_prop_ro("counter", [](const Iteration& self) { return self.wrap(self.loop->counter()); });
    for (const auto& [name, bound] : {std::pair("start", &Loop::start), {"stop", &Loop::stop}})
        loop.def_prop_rw(
            name, [bound](const Iteration& self) { return Expression{*self.loop.*bound, self.code}; },
            [bound](Iteration& self, nb::handle to) { *self.loop.*bound = to_value(to, self.code); });

    nb::class_<OverElements, Iteration>(module, "Elements",
                                        "Each element or vector of an array, stored if it is assigned to.")
        .def(
            "__init__",
            [](OverElements* self, Code& code, nb::handle array, nb::handle length, std::optional<Type> type,
               bool vectors, unsigned stride, bool loads, bool stores, bool parallel) {
                new (self)
                    OverElements(make_elements(code, array, length, type, vectors, stride, loads, stores, parallel));
            },
            "code"_a, "array"_a, "length"_a = nb::none(), "type"_a = nb::none(), nb::kw_only(), "vectors"_a = false,
            "stride"_a = 1, "loads"_a = true, "stores"_a = true, "parallel"_a = false);
    nb::class_<Zipped, Iteration>(module, "Zip", "Several loops in step, until the shortest ends.")
        .def("__init__", [](Zipped* self, const nb::args& loops) {
            std::vector<std::shared_ptr<Loop>> members;
            std::vector<Loop*> pointers;
            for (const nb::handle each : loops) {
                if (!nb::isinstance<Iteration>(each))
                    wrong_type(each, "a loop");
                const auto& member = nb::cast<const Iteration&>(each);
                members.insert(members.end(), member.members.begin(), member.members.end());
                pointers.push_back(members.emplace_back(member.loop).get());
            }
            const auto zip = std::make_shared<Zip>(pointers);
            new (self) Zipped{{nb::cast<const Iteration&>(loops[0]).code, zip, members}};
        });
    nb::class_<OverBlocks, Iteration>(module, "Blocks",
                                      "Streams main memory through local store, and gives each block's address there.")
        .def(
            "__init__",
            [](OverBlocks* self, Code& code, nb::handle array, nb::handle bytes, nb::handle block, unsigned buffers,
               std::vector<std::uint32_t> places, bool loads, bool stores, bool parallel) {
                const Value size = size_or_whole(bytes, array, code);
                if (stores && is_array(array) && size.integer().value_or(0) % sizeof(Quadword) &&
                    size.integer() != size_or_whole(nb::none(), array, code).integer())
                    throw Error(fmt::format("storing {} bytes would change the rest of the last vector too. Give a "
                                            "multiple of 16, or a slice of the array",
                                            *size.integer()));
                const auto made =
                    std::make_shared<spu::Blocks>(code.stream, to_value(array, code), size,
                                                  std::clamp<std::int64_t>(to_integer(block), 0, UINT32_MAX));
                made->buffers = buffers, made->places = std::move(places);
                made->loads = loads, made->stores = stores, made->parallel = parallel;
                new (self) OverBlocks{{code, made}};
            },
            "code"_a, "array"_a, "bytes"_a = nb::none(), nb::kw_only(), "block"_a = 4096, "buffers"_a = 2,
            "places"_a = nb::tuple(), "loads"_a = true, "stores"_a = false, "parallel"_a = false)
        .def_prop_ro(
            "size", [](const OverBlocks& self) { return self.wrap(static_cast<spu::Blocks&>(*self.loop).size()); },
            "The bytes in this block.");
}

void bind_dma(nb::module_& module) {
    module.def(
        "write_channel",
        [](Code& code, unsigned channel, nb::handle value) {
            spu::write_channel(code.stream, channel, to_value(value, code));
        },
        "code"_a, "channel"_a, "value"_a);
    module.def(
        "dma",
        [](Code& code, unsigned command, nb::handle local, nb::handle address, nb::handle bytes, nb::handle tag) {
            spu::dma(code.stream, command, to_value(local, code), to_value(address, code),
                     size_or_whole(bytes, address, code), to_value(tag, code));
        },
        "code"_a, "command"_a, "local"_a, "address"_a, "bytes"_a = nb::none(), "tag"_a = 0, "Starts one transfer.");
    module.def(
        "wait_for_tags", [](Code& code, nb::handle mask) { spu::wait_for_tags(code.stream, to_value(mask, code)); },
        "code"_a, "mask"_a);
    module.def(
        "transfer",
        [](Code& code, unsigned command, nb::handle local, nb::handle address, nb::handle bytes, unsigned tag) {
            spu::transfer(code.stream, command, to_value(local, code), to_value(address, code),
                          size_or_whole(bytes, address, code), tag);
        },
        "code"_a, "command"_a, "local"_a, "address"_a, "bytes"_a = nb::none(), "tag"_a = 0,
        "Moves any number of bytes, rounded up to a multiple of 16, and waits for them.");
}

} // namespace

std::vector<nb::handle> handles_of(const nb::args& operands) {
    std::vector<nb::handle> handles;
    for (const nb::handle operand : operands)
        handles.push_back(operand);
    return handles;
}

Expression combine(std::span<const nb::handle> operands, const std::function<Value(std::vector<Value>)>& make) {
    std::optional<Code> code;
    for (const nb::handle operand : operands) {
        if (!code && nb::isinstance<Expression>(operand))
            code = nb::cast<const Expression&>(operand).code;
        if (!code && nb::isinstance<OwnedRegister>(operand))
            code = nb::cast<const OwnedRegister&>(operand).code;
    }
    const auto homeless = [](const std::shared_ptr<Buffer>&) {
        throw Error("no stream is in sight to hold this array. Use the stream's `address` of it");
    };
    std::vector<Value> values;
    for (const nb::handle operand : operands)
        values.push_back(to_value(operand, code ? Lender(*code) : Lender(default_processor(), homeless)));
    return {make(std::move(values)), code};
}

void bind_values(nb::module_& module) {
    bind_expressions(module);
    bind_loops(module);
    bind_dma(module);
}

} // namespace cellar::python
