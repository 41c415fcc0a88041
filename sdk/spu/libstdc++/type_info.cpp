// The vtables that the descriptions of classes point to.
#include "type_info.h"

std::type_info::~type_info() = default;

namespace __cxxabiv1 {

unsigned __class_type_info::base_count() const { return 0; }
Base __class_type_info::base(unsigned) const { return {}; }

unsigned __si_class_type_info::base_count() const { return 1; }
Base __si_class_type_info::base(unsigned) const { return {only_base, 2}; }

unsigned __vmi_class_type_info::base_count() const { return count; }
Base __vmi_class_type_info::base(unsigned index) const { return bases[index]; }

} // namespace __cxxabiv1
