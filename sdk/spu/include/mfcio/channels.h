/* Mailboxes, signals, the decrementer, events and interrupts. A `stat` says how many reads or writes would not wait. */

#define spu_read_in_mbox() spu_readch(SPU_RdInMbox)
#define spu_stat_in_mbox() spu_readchcnt(SPU_RdInMbox)
#define spu_write_out_mbox(word) spu_writech(SPU_WrOutMbox, word)
#define spu_stat_out_mbox() spu_readchcnt(SPU_WrOutMbox)
#define spu_write_out_intr_mbox(word) spu_writech(SPU_WrOutIntrMbox, word)
#define spu_stat_out_intr_mbox() spu_readchcnt(SPU_WrOutIntrMbox)

#define spu_read_signal1() spu_readch(SPU_RdSigNotify1)
#define spu_stat_signal1() spu_readchcnt(SPU_RdSigNotify1)
#define spu_read_signal2() spu_readch(SPU_RdSigNotify2)
#define spu_stat_signal2() spu_readchcnt(SPU_RdSigNotify2)

#define spu_read_decrementer() spu_readch(SPU_RdDec)
#define spu_write_decrementer(count) spu_writech(SPU_WrDec, count)

#define MFC_TAG_STATUS_UPDATE_EVENT 0x0001
#define MFC_LIST_STALL_NOTIFY_EVENT 0x0002
#define MFC_COMMAND_QUEUE_AVAILABLE_EVENT 0x0008
#define MFC_IN_MBOX_AVAILABLE_EVENT 0x0010
#define MFC_DECREMENTER_EVENT 0x0020
#define MFC_OUT_INTR_MBOX_AVAILABLE_EVENT 0x0040
#define MFC_OUT_MBOX_AVAILABLE_EVENT 0x0080
#define MFC_SIGNAL_NOTIFY_2_EVENT 0x0100
#define MFC_SIGNAL_NOTIFY_1_EVENT 0x0200
#define MFC_LLR_LOST_EVENT 0x0400
#define MFC_PRIV_ATTN_EVENT 0x0800
#define MFC_MULTI_SRC_SYNC_EVENT 0x1000

#define spu_read_event_status() spu_readch(SPU_RdEventStat)
#define spu_stat_event_status() spu_readchcnt(SPU_RdEventStat)
#define spu_read_event_mask() spu_readch(SPU_RdEventMask)
#define spu_write_event_mask(events) spu_writech(SPU_WrEventMask, events)
#define spu_write_event_ack(events) spu_writech(SPU_WrEventAck, events)

#define spu_read_machine_status() spu_readch(SPU_RdMachStat)
#define spu_read_srr0() spu_readch(SPU_RdSRR0)
#define spu_write_srr0(address) spu_writech(SPU_WrSRR0, address)

/* A critical section holds off interrupts only in a program that asks for that. */
#ifdef SPU_MFCIO_INTERRUPT_SAFE
__SPU_INLINE unsigned mfc_begin_critical_section(void) {
    const unsigned __status = spu_read_machine_status();
    spu_idisable();
    return __status;
}
__SPU_INLINE void mfc_end_critical_section(unsigned __status) {
    if (__status & 1)
        spu_ienable();
}
#else
__SPU_INLINE unsigned mfc_begin_critical_section(void) { return 0; }
__SPU_INLINE void mfc_end_critical_section(unsigned __status) { (void)__status; }
#endif
