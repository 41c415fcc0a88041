/* See registers.h. */
        .altmacro
        .macro  one_load register, address
        lqa     $\register, \address
        .endm
        .macro  one_store register, address
        stqa    $\register, \address
        .endm
        /* Loads or stores `count` registers in a row. */
        .macro  each action, first, count, base
        n = 0
        .rept   \count
        \action %(\first + n), (\base+16*n)
        n = n + 1
        .endr
        .endm

        .globl  exchange, call, given, seen
        .type   exchange, @function
exchange:
        each    one_store, 3, 72, seen
        n = 0
        .rept   8
        lqd     $2, 32 + 16 * n($sp)
        stqa    $2, seen + 16 * (72 + n)
        n = n + 1
        .endr
        each    one_load, 3, 72, given
        /* The caller may count on none of these. */
        each    one_load, 75, 5, given
        bi      $lr

        .type   call, @function
call:   stqd    $lr, 16($sp)
        stqd    $sp, -160($sp)
        ai      $sp, $sp, -160
        stqa    $sp, stack_pointer
        each    one_store, 80, 48, callers
        each    one_load, 80, 48, given
        n = 0
        .rept   8
        lqa     $2, given + 16 * (72 + n)
        stqd    $2, 32 + 16 * n($sp)
        n = n + 1
        .endr
        ori     $75, $3, 0
        each    one_load, 3, 72, given
        bisl    $lr, $75
        each    one_store, 3, 72, seen

        each    one_store, 80, 48, kept
        lqa     $3, stack_pointer
        xor     $3, $3, $sp
        n = 0
        .rept   48
        lqa     $4, given + 16 * n
        lqa     $5, kept + 16 * n
        xor     $4, $4, $5
        or      $3, $3, $4
        n = n + 1
        .endr
        orx     $3, $3
        ceqi    $3, $3, 0

        each    one_load, 80, 48, callers
        ai      $sp, $sp, 160
        lqd     $lr, 16($sp)
        bi      $lr

        .section .bss
        .balign 16
given:  .space  80 * 16
seen:   .space  80 * 16
callers: .space 48 * 16
kept:   .space  48 * 16
stack_pointer: .space 16
