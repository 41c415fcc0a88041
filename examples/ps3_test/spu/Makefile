.SUFFIXES:
include $(PSL1GHT)/spu_rules

CFLAGS = -O2 -g -Wall $(MACHDEP) $(LIBPSL1GHT_INC)
LIBS := $(LIBPSL1GHT_LIB) -lsputhread
LD := $(CC)

brighten.elf: brighten.o
brighten.o: ../job.h
