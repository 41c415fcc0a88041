#pragma once

// lv2 answers in the inbound mailbox, so a call is refused as busy while that holds anything else.
enum { lv2_invalid = (int)0x80010002, lv2_busy = (int)0x8001000a };
