"""Channels and DMA from the SPU's side. An operand may be a number, a register or a variable.

A function that reads a channel returns a register, which the caller releases.
"""

from functools import partial

import cellar
from cellar import Register, Stream, spu

SPE_SIG_NOTIFY_REG_1, SPE_SIG_NOTIFY_REG_2 = 1, 2
SPU_WrEventMask, SPU_WrEventAck, SPU_RdEventMask = 1, 2, 11
SPU_RdSigNotify1, SPU_RdSigNotify2 = spu.SIGNAL1, spu.SIGNAL2
SPU_WrDec, SPU_RdDec = spu.WRITE_DECREMENTER, spu.READ_DECREMENTER
(MFC_LSA, MFC_EAH, MFC_EAL, MFC_Size, MFC_TagID, MFC_Cmd, MFC_WrTagMask, MFC_WrTagUpdate, MFC_RdTagStat) = range(16, 25)
SPU_WrOutMbox, SPU_RdInMbox, SPU_WrOutIntrMbox = (spu.OUTBOUND_MAILBOX, spu.INBOUND_MAILBOX, spu.INTERRUPT_MAILBOX)

MFC_PUT_CMD, MFC_PUTB_CMD, MFC_PUTF_CMD = (spu.PUT, spu.PUT + spu.BARRIER, spu.PUT + spu.FENCE)
MFC_GET_CMD, MFC_GETB_CMD, MFC_GETF_CMD = (spu.GET, spu.GET + spu.BARRIER, spu.GET + spu.FENCE)
MFC_PUTL_CMD, MFC_PUTLB_CMD, MFC_PUTLF_CMD = (MFC_PUT_CMD + spu.LIST + n for n in range(3))
MFC_GETL_CMD, MFC_GETLB_CMD, MFC_GETLF_CMD = (MFC_GET_CMD + spu.LIST + n for n in range(3))
MFC_TAG_UPDATE_IMMEDIATE, MFC_TAG_UPDATE_ANY, MFC_TAG_UPDATE_ALL = range(3)
MFC_DECREMENTER_EVENT = 0x20

# In another SPE's problem state.
_INBOUND_MAILBOX = 0x400C
_SIGNALS = {1: 0x1400C, 2: 0x1C00C}

spu_writech = spu.write_channel


def _read(mnemonic: cellar.Mnemonic, channel: int, code: Stream, reg: Register | None = None) -> Register:
    reg = code.acquire() if reg is None else reg
    code.add(mnemonic(reg, channel, ignore_active=True))
    return reg


def _write(channel: int, code: Stream, value: object) -> None:
    spu.write_channel(code, channel, value)


def spu_readch(code: Stream, ch: int, r_msg: Register | None = None) -> Register:
    return _read(spu.rdch, ch, code, r_msg)


def spu_readchcnt(code: Stream, ch: int, r_msg: Register | None = None) -> Register:
    return _read(spu.rchcnt, ch, code, r_msg)


(spu_read_signal1, spu_read_signal2, spu_read_in_mbox, spu_read_decr, mfc_read_tag_status) = (
    partial(_read, spu.rdch, channel)
    for channel in (SPU_RdSigNotify1, SPU_RdSigNotify2, SPU_RdInMbox, SPU_RdDec, MFC_RdTagStat)
)
(spu_stat_signal1, spu_stat_signal2, spu_stat_in_mbox, spu_stat_out_mbox, spu_stat_out_intr_mbox) = (
    partial(_read, spu.rchcnt, channel)
    for channel in (SPU_RdSigNotify1, SPU_RdSigNotify2, SPU_RdInMbox, SPU_WrOutMbox, SPU_WrOutIntrMbox)
)
(spu_write_out_mbox, spu_write_out_intr_mbox, spu_write_decr, mfc_write_tag_mask, mfc_write_tag_update) = (
    partial(_write, channel)
    for channel in (SPU_WrOutMbox, SPU_WrOutIntrMbox, SPU_WrDec, MFC_WrTagMask, MFC_WrTagUpdate)
)


def mfc_write_tag_update_all(code: Stream) -> None:
    mfc_write_tag_update(code, MFC_TAG_UPDATE_ALL)


def mfc_read_tag_status_all(code: Stream) -> Register:
    mfc_write_tag_update_all(code)
    return mfc_read_tag_status(code)


def spu_start_decr(code: Stream) -> None:
    spu_writech(code, SPU_WrEventMask, MFC_DECREMENTER_EVENT)


def spu_stop_decr(code: Stream) -> None:
    spu_writech(code, SPU_WrEventMask, 0)
    spu_writech(code, SPU_WrEventAck, MFC_DECREMENTER_EVENT)


def MFC_CMD_WORD(tid: int, rid: int, cmd: int) -> int:
    return tid << 24 | rid << 16 | cmd


def spu_mfcdma32(code: Stream, ls: object, ea: object, size: object, tag: object, cmd: int) -> None:
    spu.dma(code, cmd, ls, ea, size, tag)


def spu_mfcdma64(code: Stream, ls: object, eah: object, eal: object, size: object, tag: object, cmd: int) -> None:
    spu_writech(code, MFC_EAH, eah)
    spu.dma(code, cmd, ls, eal, size, tag)


def _move(
    cmd: int, code: Stream, ls: object, ea: object, size: object, tag: object, tid: int = 0, rid: int = 0
) -> None:
    spu.dma(code, MFC_CMD_WORD(tid, rid, cmd), ls, ea, size, tag)


mfc_get, mfc_getb, mfc_getf, mfc_put, mfc_putb, mfc_putf = (
    partial(_move, cmd) for cmd in (MFC_GET_CMD, MFC_GETB_CMD, MFC_GETF_CMD, MFC_PUT_CMD, MFC_PUTB_CMD, MFC_PUTF_CMD)
)
mem_get, mem_put = mfc_getf, mfc_putb


def mem_complete(code: Stream, tag: object) -> None:
    """Waits for one tag, or for those whose bits are set in a register."""
    spu.wait_for_tags(code, 1 << tag if isinstance(tag, int) else tag)


def mem_write_in_mbox(code: Stream, psmap: object, lsa: object, tag: object, cache: bool = False) -> None:
    """Sends another SPE the word at `lsa`, which must be 12 past a multiple of 16."""
    mem_put(code, lsa, cellar.Value(psmap, cellar.u32) + _INBOUND_MAILBOX, 4, tag)


def mem_write_signal(code: Stream, which: int, psmap: object, lsa: object, tag: object, cache: bool = False) -> None:
    if which not in _SIGNALS:
        raise ValueError(f"there is no signal register {which}: use 1 or 2")
    mem_put(code, lsa, cellar.Value(psmap, cellar.u32) + _SIGNALS[which], 4, tag)
