// Runs constructors and destructors, from _init and _fini.
//
// The linker's own script moves .ctors and .dtors into the two arrays. An older script leaves them between the marks
// in this file and in crtend.c.

typedef void (*Function)(void);

extern const Function __init_array_start[] __attribute__((weak)), __init_array_end[] __attribute__((weak));
extern const Function __fini_array_start[] __attribute__((weak)), __fini_array_end[] __attribute__((weak));
extern const Function __CTOR_LIST__[], __CTOR_END__[], __DTOR_LIST__[], __DTOR_END__[];

void* __dso_handle;

__attribute__((noinline)) static void forwards(const Function* first, const Function* end) {
    while (first < end)
        (*first++)();
}

__attribute__((noinline)) static void backwards(const Function* first, const Function* end) {
    while (first < end)
        (*--end)();
}

__attribute__((used)) static void construct(void) {
    forwards(__init_array_start, __init_array_end);
    backwards(__CTOR_LIST__, __CTOR_END__);
}

__attribute__((used)) static void destroy(void) {
    forwards(__DTOR_LIST__, __DTOR_END__);
    backwards(__fini_array_start, __fini_array_end);
}

__asm__(".pushsection .ctors, \"aw\"; .p2align 2; __CTOR_LIST__: .popsection\n"
        ".pushsection .dtors, \"aw\"; .p2align 2; __DTOR_LIST__: .popsection\n"
        ".pushsection .init, \"ax\"; brsl $0, construct; .popsection\n"
        ".pushsection .fini, \"ax\"; brsl $0, destroy; .popsection");
