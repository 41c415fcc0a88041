# Exits at once, so that running it measures only Cellar's start-up.
        .globl _start
_start: stop 0x2000
