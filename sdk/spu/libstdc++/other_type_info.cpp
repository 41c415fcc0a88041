// The vtables for the descriptions of other types. Only exceptions would read their members.
#include "type_info.h"

namespace __cxxabiv1 {

#define DEFINE_KIND(name)                                                                                              \
    struct name : std::type_info {                                                                                     \
        ~name() override;                                                                                              \
    };                                                                                                                 \
    name::~name() = default;

// On seeing this one, the compiler also emits the descriptions of int, float and the like.
DEFINE_KIND(__fundamental_type_info)
DEFINE_KIND(__array_type_info)
DEFINE_KIND(__function_type_info)
DEFINE_KIND(__enum_type_info)
DEFINE_KIND(__pointer_type_info)
DEFINE_KIND(__pointer_to_member_type_info)

} // namespace __cxxabiv1
