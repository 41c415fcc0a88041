/* The memory flow controller, seen from the SPU: DMA, tags, mailboxes, signals and events. */
#ifndef __SPU_MFCIO_H__
#define __SPU_MFCIO_H__

#include <spu_intrinsics.h>
#include <stdint.h>

#include "mfcio/channels.h"
#include "mfcio/commands.h"
#include "mfcio/tags.h"

#endif
