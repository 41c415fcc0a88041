#include <mutex>

void std::__call_once(volatile once_flag::_State_type& state, void* argument, void (*function)(void*)) {
    if (state != once_flag::_Unset)
        return;
    state = once_flag::_Pending;
    function(argument);
    state = once_flag::_Complete;
}
