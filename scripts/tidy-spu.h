// Stands for each of the SPU's builtins when clang-tidy reads SPU code.
__attribute__((overloadable)) __vector signed char __spu_builtin(...);
