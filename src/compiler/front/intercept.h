// Two ways into Clang where it has no hook. Both fail at build time if Clang changes.
#pragma once

/// Starts the definition of `name`, which every call of the library function `symbol` from another object file then
/// reaches. The original is `real_name`. A member function takes its object first. The build finds each use and passes
/// the symbol to the linker's --wrap.
#define INTERCEPT(symbol, Result, name, ...)                                                                           \
    extern Result real_##name(__VA_ARGS__) asm("__real_" symbol);                                                      \
    [[gnu::used, gnu::retain]] extern Result name(__VA_ARGS__) asm("__wrap_" symbol);                                  \
    Result name(__VA_ARGS__)

/// Defines `name(object)`, a reference to a private member. An explicit instantiation may name one.
#define EXPOSE(Class, member, Type, name)                                                                              \
    extern Type& name(Class&);                                                                                         \
    template <Type Class::* pointer>                                                                                   \
    struct Exposes_##name {                                                                                            \
        friend Type& name(Class& object) { return object.*pointer; }                                                   \
    };                                                                                                                 \
    template struct Exposes_##name<&Class::member>
