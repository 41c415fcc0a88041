/* DMA commands. `tid` and `rid` are the transfer and replacement classes, usually 0. */

typedef struct mfc_list_element {
    __extension__ uint64_t notify : 1, reserved : 16, size : 15, eal : 32;
} mfc_list_element_t;

#define MFC_MIN_DMA_SIZE_SHIFT 4
#define MFC_MAX_DMA_SIZE_SHIFT 14
#define MFC_MIN_DMA_SIZE 16
#define MFC_MAX_DMA_SIZE 16384
#define MFC_MIN_DMA_SIZE_MASK 15
#define MFC_MAX_DMA_SIZE_MASK 16383
#define MFC_MIN_DMA_LIST_ELEMENTS 1
#define MFC_MAX_DMA_LIST_ELEMENTS 2048
#define MFC_MIN_DMA_LIST_SIZE 8
#define MFC_MAX_DMA_LIST_SIZE 16384

/* Bits that modify a put, a get or a signal. */
#define MFC_BARRIER_ENABLE 0x01
#define MFC_FENCE_ENABLE 0x02
#define MFC_LIST_ENABLE 0x04
#define MFC_RESULT_ENABLE 0x10

#define MFC_PUT_CMD 0x20
#define MFC_PUTB_CMD 0x21
#define MFC_PUTF_CMD 0x22
#define MFC_PUTL_CMD 0x24
#define MFC_PUTLB_CMD 0x25
#define MFC_PUTLF_CMD 0x26
#define MFC_PUTR_CMD 0x30
#define MFC_PUTRB_CMD 0x31
#define MFC_PUTRF_CMD 0x32
#define MFC_PUTRL_CMD 0x34
#define MFC_PUTRLB_CMD 0x35
#define MFC_PUTRLF_CMD 0x36
#define MFC_GET_CMD 0x40
#define MFC_GETB_CMD 0x41
#define MFC_GETF_CMD 0x42
#define MFC_GETL_CMD 0x44
#define MFC_GETLB_CMD 0x45
#define MFC_GETLF_CMD 0x46
#define MFC_SNDSIG_CMD 0xa0
#define MFC_SNDSIGB_CMD 0xa1
#define MFC_SNDSIGF_CMD 0xa2
#define MFC_SDCRT_CMD 0x80
#define MFC_SDCRTST_CMD 0x81
#define MFC_SDCRZ_CMD 0x89
#define MFC_SDCRST_CMD 0x8d
#define MFC_SDCRF_CMD 0x8f
#define MFC_PUTLLUC_CMD 0xb0
#define MFC_PUTLLC_CMD 0xb4
#define MFC_PUTQLLUC_CMD 0xb8
#define MFC_BARRIER_CMD 0xc0
#define MFC_EIEIO_CMD 0xc8
#define MFC_SYNC_CMD 0xcc
#define MFC_GETLLAR_CMD 0xd0

#define MFC_CMD_WORD(tid, rid, command) ((tid) << 24 | (rid) << 16 | (command))

#define mfc_ea2h(ea) ((unsigned)((uint64_t)(ea) >> 32))
#define mfc_ea2l(ea) ((unsigned)(uint64_t)(ea))
#define mfc_hl2ea(high, low) ((uint64_t)(unsigned)(high) << 32 | (unsigned)(low))
#define mfc_ceil128(value) (((value) + 127) & ~127)

__SPU_INLINE void __mfc_command(const volatile void* __local, uint64_t __address, unsigned __size, unsigned __tag,
                                unsigned __command) {
    spu_mfcdma64(__local, mfc_ea2h(__address), mfc_ea2l(__address), __size, __tag, __command);
}

/* These are macros so that an address may be a pointer or an integer of any width. */
#define __MFC_DMA(command, ls, ea, size, tag, tid, rid)                                                                \
    __mfc_command(ls, (uint64_t)(ea), size, tag, MFC_CMD_WORD(tid, rid, command))
#define __MFC_LIST(command, ls, ea, list, size, tag, tid, rid)                                                         \
    spu_mfcdma64(ls, mfc_ea2h(ea), (unsigned)(list), size, tag, MFC_CMD_WORD(tid, rid, command))

#define mfc_put(...) __MFC_DMA(MFC_PUT_CMD, __VA_ARGS__)
#define mfc_putb(...) __MFC_DMA(MFC_PUTB_CMD, __VA_ARGS__)
#define mfc_putf(...) __MFC_DMA(MFC_PUTF_CMD, __VA_ARGS__)
#define mfc_get(...) __MFC_DMA(MFC_GET_CMD, __VA_ARGS__)
#define mfc_getb(...) __MFC_DMA(MFC_GETB_CMD, __VA_ARGS__)
#define mfc_getf(...) __MFC_DMA(MFC_GETF_CMD, __VA_ARGS__)

#define mfc_putl(...) __MFC_LIST(MFC_PUTL_CMD, __VA_ARGS__)
#define mfc_putlb(...) __MFC_LIST(MFC_PUTLB_CMD, __VA_ARGS__)
#define mfc_putlf(...) __MFC_LIST(MFC_PUTLF_CMD, __VA_ARGS__)
#define mfc_getl(...) __MFC_LIST(MFC_GETL_CMD, __VA_ARGS__)
#define mfc_getlb(...) __MFC_LIST(MFC_GETLB_CMD, __VA_ARGS__)
#define mfc_getlf(...) __MFC_LIST(MFC_GETLF_CMD, __VA_ARGS__)

#define mfc_getllar(ls, ea, tid, rid) __MFC_DMA(MFC_GETLLAR_CMD, ls, ea, 128, 0, tid, rid)
#define mfc_putllc(ls, ea, tid, rid) __MFC_DMA(MFC_PUTLLC_CMD, ls, ea, 128, 0, tid, rid)
#define mfc_putlluc(ls, ea, tid, rid) __MFC_DMA(MFC_PUTLLUC_CMD, ls, ea, 128, 0, tid, rid)
#define mfc_putqlluc(ls, ea, tag, tid, rid) __MFC_DMA(MFC_PUTQLLUC_CMD, ls, ea, 128, tag, tid, rid)

#define mfc_sndsig(ls, ea, tag, tid, rid) __MFC_DMA(MFC_SNDSIG_CMD, ls, ea, 4, tag, tid, rid)
#define mfc_sndsigb(ls, ea, tag, tid, rid) __MFC_DMA(MFC_SNDSIGB_CMD, ls, ea, 4, tag, tid, rid)
#define mfc_sndsigf(ls, ea, tag, tid, rid) __MFC_DMA(MFC_SNDSIGF_CMD, ls, ea, 4, tag, tid, rid)

#define mfc_sdcrt(...) __MFC_DMA(MFC_SDCRT_CMD, 0, __VA_ARGS__)
#define mfc_sdcrtst(...) __MFC_DMA(MFC_SDCRTST_CMD, 0, __VA_ARGS__)
#define mfc_sdcrz(...) __MFC_DMA(MFC_SDCRZ_CMD, 0, __VA_ARGS__)
#define mfc_sdcrst(...) __MFC_DMA(MFC_SDCRST_CMD, 0, __VA_ARGS__)
#define mfc_sdcrf(...) __MFC_DMA(MFC_SDCRF_CMD, 0, __VA_ARGS__)

#define mfc_barrier(tag) spu_mfcdma32(0, 0, 0, tag, MFC_BARRIER_CMD)
#define mfc_eieio(tag, tid, rid) spu_mfcdma32(0, 0, 0, tag, MFC_CMD_WORD(tid, rid, MFC_EIEIO_CMD))
#define mfc_sync(tag) spu_mfcdma32(0, 0, 0, tag, MFC_SYNC_CMD)
#define mfc_stat_cmd_queue() spu_readchcnt(MFC_Cmd)

#define MFC_PUTLLC_STATUS 1
#define MFC_PUTLLUC_STATUS 2
#define MFC_GETLLAR_STATUS 4
#define mfc_read_atomic_status() spu_readch(MFC_RdAtomicStat)
#define mfc_stat_atomic_status() spu_readchcnt(MFC_RdAtomicStat)

#define mfc_read_list_stall_status() spu_readch(MFC_RdListStallStat)
#define mfc_stat_list_stall_status() spu_readchcnt(MFC_RdListStallStat)
#define mfc_write_list_stall_ack(tag) spu_writech(MFC_WrListStallAck, tag)

#define mfc_write_multi_src_sync_request() spu_writech(MFC_WrMSSyncReq, 0)
#define mfc_stat_multi_src_sync_request() spu_readchcnt(MFC_WrMSSyncReq)
