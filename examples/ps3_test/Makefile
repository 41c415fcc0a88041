# An ordinary PSL1GHT Makefile. `make run` tests the SPU kernel, and fails if the kernel is wrong.
.SUFFIXES:
ifeq ($(PSL1GHT),)
$(error PSL1GHT is not set; run: eval "$$(cellar env)")
endif
include $(PSL1GHT)/ppu_rules

CFLAGS = -O2 -g -Wall -mcpu=cell $(MACHDEP) $(LIBPSL1GHT_INC)
LIBS := $(LIBPSL1GHT_LIB) -lrt -llv2
LD := $(CC)

test.self: test.elf
test.elf: test.o spu.bin.o
test.o: job.h spu.bin.o

spu.bin: spu/brighten.c job.h
	$(MAKE) -C spu
	cp spu/brighten.elf $@

.PHONY: run clean
run: test.self
	$(PS3LOADAPP) $<
clean:
	rm -rf build *.o *.elf *.self spu.bin spu_bin.h spu/*.o spu/*.elf
