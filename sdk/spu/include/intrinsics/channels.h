/* Channels. The compiler moves no load or store across a read or write of one. */

#define SPU_RdEventStat 0
#define SPU_WrEventMask 1
#define SPU_WrEventAck 2
#define SPU_RdSigNotify1 3
#define SPU_RdSigNotify2 4
#define SPU_WrDec 7
#define SPU_RdDec 8
#define MFC_WrMSSyncReq 9
#define SPU_RdEventMask 11
#define MFC_RdTagMask 12
#define SPU_RdMachStat 13
#define SPU_WrSRR0 14
#define SPU_RdSRR0 15
#define MFC_LSA 16
#define MFC_EAH 17
#define MFC_EAL 18
#define MFC_Size 19
#define MFC_TagID 20
#define MFC_Cmd 21
#define MFC_WrTagMask 22
#define MFC_WrTagUpdate 23
#define MFC_RdTagStat 24
#define MFC_RdListStallStat 25
#define MFC_WrListStallAck 26
#define MFC_RdAtomicStat 27
#define SPU_WrOutMbox 28
#define SPU_RdInMbox 29
#define SPU_WrOutIntrMbox 30

#define spu_readch(channel) si_to_uint(si_rdch(channel))
#define spu_readchqw(channel) ((vec_uint4)si_rdch(channel))
#define spu_readchcnt(channel) si_to_uint(si_rchcnt(channel))
#define spu_writech(channel, ...) si_wrch(channel, si_from_uint(__VA_ARGS__))
#define spu_writechqw(channel, ...) si_wrch(channel, (qword)(__VA_ARGS__))

__SPU_INLINE void __spu_queue_dma(unsigned __low, unsigned __size, unsigned __tag, unsigned __command) {
    spu_writech(MFC_EAL, __low);
    spu_writech(MFC_Size, __size);
    spu_writech(MFC_TagID, __tag);
    spu_writech(MFC_Cmd, __command);
}

__SPU_INLINE void spu_mfcdma32(const volatile void* __local, unsigned __address, unsigned __size, unsigned __tag,
                               unsigned __command) {
    si_wrch(MFC_LSA, si_from_ptr(__local));
    __spu_queue_dma(__address, __size, __tag, __command);
}

__SPU_INLINE void spu_mfcdma64(const volatile void* __local, unsigned __high, unsigned __low, unsigned __size,
                               unsigned __tag, unsigned __command) {
    si_wrch(MFC_LSA, si_from_ptr(__local));
    spu_writech(MFC_EAH, __high);
    __spu_queue_dma(__low, __size, __tag, __command);
}

__SPU_INLINE unsigned spu_mfcstat(unsigned __condition) {
    spu_writech(MFC_WrTagUpdate, __condition);
    return spu_readch(MFC_RdTagStat);
}
