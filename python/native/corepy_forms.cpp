// CorePy's spelling of the instructions. It writes an immediate as its field holds it, puts most of them after the
// registers, lets a number name a register, and ends a PowerPC mnemonic that has flags with an x.
#include "bindings.h"

#include <algorithm>
#include <deque>

namespace cellar::python {
namespace {

using Kind = Field::Kind;

bool has_vectors(const Form& form) {
    return std::ranges::count(form.fields, &ppu::v, &Field::bank) || form.name.starts_with("ds");
}

Form respelled(Form form) {
    std::vector<Field>& fields = form.fields;
    for (Field& field : fields)
        field.may_be_number = true;
    if (form.target == &spu::target()) {
        form.positional = fields.size();
        for (Field& field : fields) {
            if (field.bias)
                field = {.least = field.bias - field.most, .most = field.bias, .pieces = field.pieces};
            field.scale = static_cast<std::int32_t>(std::exchange(field.multiple, 1));
            field.least /= field.scale;
            field.most /= field.scale;
        }
    }
    const auto is = [&](std::size_t n, Kind kind) { return n < fields.size() && fields[n].kind == kind; };
    if (is(0, Kind::reg) && is(1, Kind::number) && is(2, Kind::reg))
        std::swap(fields[1], fields[2]);
    else if (form.target == &spu::target() && is(0, Kind::number) && is(1, Kind::reg))
        std::swap(fields[0], fields[1]);
    else if (form.name.starts_with('v') && form.name != "vmr")
        std::ranges::sort(fields.begin(), fields.begin() + form.required, std::greater(),
                          [](const Field& field) { return field.pieces[0].rotation; });
    return form;
}

} // namespace

void bind_corepy_forms(nb::module_& module) {
    static std::deque<Form> forms;
    nb::module_ for_spu = module.def_submodule("corepy_spu"), for_ppc = module.def_submodule("corepy_ppc"),
                for_vmx = module.def_submodule("corepy_vmx");
    const nb::object is_keyword = nb::module_::import_("keyword").attr("iskeyword");
    for (const Target* target : {&spu::target(), &ppu::target()}) {
        for (const Form& original : target->forms) {
            const Form& form = forms.emplace_back(respelled(original));
            nb::module_& home = target == &spu::target() ? for_spu : has_vectors(form) ? for_vmx : for_ppc;
            const std::string plain = form.name.substr(0, form.name.find('_'));
            define_mnemonic(home, form.name, form);
            if (!nb::hasattr(home, plain.c_str()) && !nb::cast<bool>(is_keyword(plain.c_str())))
                define_mnemonic(home, plain, form);
            if (target == &ppu::target() && form.id < ppu::li.id && form.fields.size() > form.positional)
                define_mnemonic(home, plain + "x", form);
        }
    }
    for_ppc.attr("cmp_") = for_ppc.attr("cmp");
    for_ppc.attr("noop") = for_ppc.attr("nop");
}

} // namespace cellar::python
