# Draws the Mandelbrot set in a terminal.
#
#   cellar run mandelbrot.elf             in plain characters
#   cellar run --argp 1 mandelbrot.elf    in 24-bit colour
#   cellar run --envp 10 mandelbrot.elf   ten times over, for benchmarks
#
# A character cell is sampled at 4 x 8 points: eight vectors of four. A float operation takes six cycles but a new one
# can start every cycle, so doing each step for all eight vectors before the next keeps the even pipe full.

        .equ COLUMNS, 80
        .equ ROWS, 30
        .equ UNROLL, 4                  # iterations between looks at whether any point is left
        .equ ITERATIONS, 10000

        .equ POSIX_CALL, 0x2101         # stop codes and an opcode of newlib's assisted calls
        .equ EXIT, 0x2000
        .equ WRITE, 27

# Registers. $0 to $2 hold return addresses, by depth of call, and $3 to $9 are scratch.
        .equ in_colour, 10
        .equ repeats, 11
        .equ row, 12
        .equ column, 13
        .equ cursor, 14                 # the end of the text in `line`
        .equ pitch, 15                  # the distance between samples
        .equ four, 16
        .equ c_re, 17                   # the same for all eight vectors
        .equ upper, 18                  # red, green and blue of a cell's halves, in words 0 to 2
        .equ lower, 19
# Each of these is the first of eight.
        .equ c_im, 32
        .equ re, 40
        .equ im, 48
        .equ inside, 56                 # all ones until the point escapes
        .equ count, 64
        .equ square, 72
        .equ twice, 80
        .equ norm, 88

# Repeats an instruction for each vector, in which `n` counts from 0 to 7.
        .macro each instruction:vararg
        .set n, 0
        .rept 8
        \instruction
        .set n, n + 1
        .endr
        .endm

# z = z^2 + c. Points that have escaped are held at zero, or they would grow until they saturate.
        .macro iterate
        each fm square+n, im+n, im+n
        each fa twice+n, im+n, im+n
        each fma norm+n, re+n, re+n, square+n
        each fs square+n, c_re, square+n
        each fma im+n, twice+n, re+n, c_im+n
        each fma re+n, re+n, re+n, square+n
        each fcgt norm+n, four, norm+n
        each and inside+n, inside+n, norm+n
        each sf count+n, inside+n, count+n
        each and re+n, re+n, inside+n
        each and im+n, im+n, inside+n
        .endm

        .text
        .globl _start
_start: rotqbyi in_colour, $4, 4        # argp and envp are 64 bits wide: take their low words
        rotqbyi repeats, $5, 4
        lqr pitch, sample_pitch
        ilhu four, 0x4080
next_picture:
        il row, 0
next_row:
        il column, 0
        ila cursor, line
next_cell:
        brsl $0, place_samples
        brsl $0, count_iterations
        brsl $0, shade
        brz in_colour, 1f
        brsl $0, put_blocks
        br 2f
1:      brsl $0, put_character
2:      ai column, column, 1
        ceqi $3, column, COLUMNS
        brz $3, next_cell

        brsl $0, write_line
        ai row, row, 1
        ceqi $3, row, ROWS
        brz $3, next_row
        ai repeats, repeats, -1
        cgti $3, repeats, 0
        brnz $3, next_picture
        stop EXIT

# Sets c_re and c_im for the cell at `column` and `row`.
place_samples:
        ila $3, 0x10203                 # a shuffle that copies word 0 to all four
        lqr $4, lane_offsets
        shufb $5, column, column, $3
        shufb $6, row, row, $3
        lqr $7, left_edge
        lqr $8, top_edge
        shli $5, $5, 2
        shli $6, $6, 3
        a $5, $5, $4
        each ai c_im+n, $6, n
        csflt c_re, $5, 0
        each csflt c_im+n, c_im+n, 0
        fma c_re, c_re, pitch, $7
        each fnms c_im+n, c_im+n, pitch, $8
        bi $0

# Leaves in `count` how long each point stayed within a radius of 2, and in `inside` those that never left.
        .balign 8
count_iterations:
        each il re+n, 0
        each il im+n, 0
        each il count+n, 0
        each il inside+n, -1
        il $9, ITERATIONS / UNROLL
        lnop
1:      .rept UNROLL - 1
        iterate
        .endr
        ai $9, $9, -1
        hbrr 2f, 1b                     # a hint reaches only 255 instructions ahead, so it cannot precede the loop
        iterate
        or $3, inside+0, inside+1
        or $4, inside+2, inside+3
        or $5, inside+4, inside+5
        or $6, inside+6, inside+7
        or $3, $3, $4
        or $5, $5, $6
        ceqi $4, $9, 0
        or $3, $3, $5
        gb $3, $3
        andc $3, $3, $4
2:      brnz $3, 1b
        bi $0

# Adds up the 16 samples in four vectors from `first`, and pushes the total onto the front of `colour`.
        .macro gather colour, first
        a $3, \first+0, \first+1
        a $4, \first+2, \first+3
        a $3, $3, $4
        rotqbyi $4, $3, 8
        a $3, $3, $4
        rotqbyi $4, $3, 4
        a $3, $3, $4
        rotqmbyi $3, $3, -12
        or \colour, \colour, $3
        rotqbyi \colour, \colour, -4
        .endm

# Turns the counts into the colours `upper` and `lower`. Each primary is a ramp over the logarithm of the count.
shade:  ilhu $3, 0x3f80
        each cuflt count+n, count+n, 0
        each sf count+n, $3, count+n    # a float's bits, less those of 1, are close to its logarithm times 2^23
        each csflt count+n, count+n, 23
        il upper, 0
        il lower, 0
        ila $8, ramps
        il $9, 3
1:      lqd $5, 0($8)
        lqd $6, 16($8)
        hbrr 2f, 1b
        each fma norm+n, count+n, $5, $6
        each cfltu norm+n, norm+n, 32   # saturates, which clamps the ramp to 0..1
        each rotmi norm+n, norm+n, -24
        each andc norm+n, norm+n, inside+n
        gather upper, norm
        gather lower, norm+4
        ai $8, $8, 32
        ai $9, $9, -1
2:      brnz $9, 1b
        rotmi upper, upper, -4
        rotmi lower, lower, -4
        bi $0

# Appends a character that is as dense as the cell is bright.
put_character:
        a $3, upper, lower
        rotqbyi $4, $3, 4
        rotqbyi $5, $3, 8
        a $3, $3, $4
        a $3, $3, $5
        lqr $4, densities
        mpyui $3, $3, 171               # from 0..1530 to 0..15
        rotmi $3, $3, -14
        shufb $3, $4, $4, $3
        brsl $2, put_byte
        bi $0

# Appends an upper half block, whose foreground and background colours make two square pixels.
put_blocks:
        ila $6, foreground
        brsl $1, put_text
        lr $6, upper
        brsl $1, put_colour
        ila $6, background
        brsl $1, put_text
        lr $6, lower
        brsl $1, put_colour
        ila $6, half_block
        brsl $1, put_text
        bi $0

# Appends ";RRR;GGG;BBB" for the colour in $6.
put_colour:
        mpyui $7, $6, 41                # hundreds: 41 / 4096 is near enough to 1 / 100
        rotmi $7, $7, -12
        mpyi $3, $7, 100
        sf $6, $3, $6
        mpyui $8, $6, 205               # tens
        rotmi $8, $8, -11
        mpyi $3, $8, 10
        sf $6, $3, $6
        .rept 3
        il $3, 0x3b                     # a semicolon
        brsl $2, put_byte
        .irp digit, $7, $8, $6
        ai $3, \digit, 0x30
        rotqbyi \digit, \digit, 4
        brsl $2, put_byte
        .endr
        .endr
        bi $1

# Appends the string at $6.
put_text:
        lqd $3, 0($6)
        rotqby $3, $3, $6
        rotmi $3, $3, -24
        biz $3, $1
        brsl $2, put_byte
        ai $6, $6, 1
        br put_text

# Appends the byte in $3. Local store is written only in quadwords, so the byte is shuffled into its own.
put_byte:
        lqd $4, 0(cursor)
        cbd $5, 0(cursor)
        shufb $4, $3, $4, $5
        stqd $4, 0(cursor)
        ai cursor, cursor, 1
        bi $2

# Ends the line and has the host write it. Exits with status 1 if that fails.
write_line:
        ila $6, plain_end
        brz in_colour, 1f
        ila $6, colour_end
1:      brsl $1, put_text
        il $3, 1                        # standard output
        ila $4, line
        sf $5, $4, cursor
        stqr $3, arguments
        stqr $4, arguments + 16
        stqr $5, arguments + 32
        dsync
        stop POSIX_CALL
        .long arguments + (WRITE << 24) # the host reads this word and resumes after it
        lqr $3, arguments               # the result replaces the first argument
        ceq $3, $3, $5
        binz $3, $0
        stop EXIT + 1

        .macro splat value
        .float \value, \value, \value, \value
        .endm

        .section .rodata
        .balign 16
sample_pitch:   splat 0.0096
left_edge:      splat -2.25
top_edge:       splat 1.1472            # half the height, less half a sample
lane_offsets:   .long 0, 1, 2, 3
# The slope and offset of blue, green and red.
ramps:          splat 0.30
                splat -0.30
                splat 0.36
                splat -0.90
                splat 0.45
                splat -1.55
densities:      .ascii "  .:-=+*%##@@@@@"
foreground:     .asciz "\033[38;2"
background:     .asciz ";48;2"
half_block:     .asciz "m▀"
colour_end:     .ascii "\033[0m"
plain_end:      .asciz "\n"

        .section .bss
        .balign 16
arguments:      .space 3 * 16
line:           .space COLUMNS * 48
