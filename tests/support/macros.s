# Shorthand for tests. It uses $127 as a temporary.

.macro li register, value
    ilhu \register, ((\value) >> 16) & 0xffff
    iohl \register, (\value) & 0xffff
.endm

.macro channel number, value
    li $127, \value
    wrch $ch\number, $127
.endm

.macro dma command, local, address, size, tag=0
    ila $127, \local
    wrch $ch16, $127
    channel 17, 0
    channel 18, \address
    channel 19, \size
    channel 20, \tag
    channel 21, \command
.endm

# `list` is the list's address in local store.
.macro dma_list command, local, list, size, tag=0
    ila $127, \local
    wrch $ch16, $127
    ila $127, \list
    wrch $ch18, $127
    channel 19, \size
    channel 20, \tag
    channel 21, \command
.endm

# Reads the status of the tags in `mask` once all are complete (2), any is (1), or at once (0).
.macro tags mask, condition=2, into=$127
    channel 22, \mask
    channel 23, \condition
    rdch \into, $ch24
.endm

.macro atomic command, local, address, into=$127
    dma \command, \local, \address, 128
    rdch \into, $ch27
.endm

.macro exit status=0
    stop 0x2000 + \status
.endm

MAIN = 0x10000
PUT = 0x20
GET = 0x40
BARRIER = 1
FENCE = 2
LIST = 4
SNDSIG = 0xa0
PUTLLUC = 0xb0
PUTLLC = 0xb4
PUTQLLUC = 0xb8
GETLLAR = 0xd0
