// Marks the ends of the lists that crtbegin.c runs.

__asm__(".pushsection .ctors, \"aw\"; .p2align 2; .globl __CTOR_END__; __CTOR_END__: .popsection\n"
        ".pushsection .dtors, \"aw\"; .p2align 2; .globl __DTOR_END__; __DTOR_END__: .popsection");
