/* Access to an SPE's problem-state registers without a call of libspe2. The areas come from spe_ps_area_get. */
#pragma once

#include "cbea_map.h"

#define MFC_MIN_DMA_SIZE 16
#define MFC_MAX_DMA_SIZE 16384

/* B adds a barrier, F a fence, and S starts the SPE afterwards. */
#define MFC_PUT_CMD 0x20
#define MFC_PUTB_CMD 0x21
#define MFC_PUTF_CMD 0x22
#define MFC_PUTS_CMD 0x28
#define MFC_PUTBS_CMD 0x29
#define MFC_PUTFS_CMD 0x2a
#define MFC_PUTR_CMD 0x30
#define MFC_PUTRB_CMD 0x31
#define MFC_PUTRF_CMD 0x32
#define MFC_GET_CMD 0x40
#define MFC_GETB_CMD 0x41
#define MFC_GETF_CMD 0x42
#define MFC_GETS_CMD 0x48
#define MFC_GETBS_CMD 0x49
#define MFC_GETFS_CMD 0x4a
#define MFC_SNDSIG_CMD 0xa0
#define MFC_SNDSIGB_CMD 0xa1
#define MFC_SNDSIGF_CMD 0xa2
#define MFC_BARRIER_CMD 0xc0
#define MFC_EIEIO_CMD 0xc8
#define MFC_SYNC_CMD 0xcc

#define MFC_CMD_WORD(tid, rid, command) ((tid) << 24 | (rid) << 16 | (command))

#define __CBE_MFC_ORDER() __asm__ __volatile__("eieio" ::: "memory")

/* Waits for room in the proxy queue. */
static __inline__ void _spe_mfc_dma(volatile spe_mfc_command_area_t* area, unsigned int ls, unsigned long long ea,
                                    unsigned int size, unsigned int tag, unsigned int command) {
    do {
        __CBE_MFC_ORDER();
        area->MFC_LSA = ls;
        area->MFC_EAH = (unsigned int)(ea >> 32);
        area->MFC_EAL = (unsigned int)ea;
        area->MFC_Size_Tag = size << 16 | tag;
        area->MFC_ClassID_CMD = command;
        __CBE_MFC_ORDER();
    } while (area->MFC_CMDStatus & 3);
}

/* An address may be a pointer or a number. */
#define __CBE_MFC_MOVE(command, area, ls, ea, size, tag, tid, rid)                                                     \
    _spe_mfc_dma(area, ls, (unsigned long)(ea), size, tag, MFC_CMD_WORD(tid, rid, command))
#define _spe_mfc_put(...) __CBE_MFC_MOVE(MFC_PUT_CMD, __VA_ARGS__)
#define _spe_mfc_putb(...) __CBE_MFC_MOVE(MFC_PUTB_CMD, __VA_ARGS__)
#define _spe_mfc_putf(...) __CBE_MFC_MOVE(MFC_PUTF_CMD, __VA_ARGS__)
#define _spe_mfc_get(...) __CBE_MFC_MOVE(MFC_GET_CMD, __VA_ARGS__)
#define _spe_mfc_getb(...) __CBE_MFC_MOVE(MFC_GETB_CMD, __VA_ARGS__)
#define _spe_mfc_getf(...) __CBE_MFC_MOVE(MFC_GETF_CMD, __VA_ARGS__)

static __inline__ void _spe_mfc_write_tag_mask(volatile spe_mfc_command_area_t* area, unsigned int mask) {
    area->Prxy_QueryMask = mask;
}

static __inline__ unsigned int _spe_mfc_read_tag_status_immediate(volatile spe_mfc_command_area_t* area) {
    __CBE_MFC_ORDER();
    return area->Prxy_TagStatus;
}

static __inline__ unsigned int _spe_mfc_read_tag_status_any(volatile spe_mfc_command_area_t* area) {
    unsigned int status;
    do
        status = _spe_mfc_read_tag_status_immediate(area);
    while (status == 0);
    return status;
}

static __inline__ unsigned int _spe_mfc_read_tag_status_all(volatile spe_mfc_command_area_t* area) {
    const unsigned int mask = area->Prxy_QueryMask;
    while (_spe_mfc_read_tag_status_immediate(area) != mask) {
    }
    return mask;
}

static __inline__ unsigned int _spe_out_mbox_status(volatile spe_spu_control_area_t* area) {
    return area->SPU_Mbox_Stat & 0xff;
}

static __inline__ unsigned int _spe_in_mbox_status(volatile spe_spu_control_area_t* area) {
    return area->SPU_Mbox_Stat >> 8 & 0xff;
}

static __inline__ unsigned int _spe_out_intr_mbox_status(volatile spe_spu_control_area_t* area) {
    return area->SPU_Mbox_Stat >> 16 & 0xff;
}

/* Waits for a word. */
static __inline__ unsigned int _spe_out_mbox_read(volatile spe_spu_control_area_t* area) {
    while (_spe_out_mbox_status(area) == 0) {
    }
    __CBE_MFC_ORDER();
    return area->SPU_Out_Mbox;
}

/* Waits for room. */
static __inline__ void _spe_in_mbox_write(volatile spe_spu_control_area_t* area, unsigned int word) {
    while (_spe_in_mbox_status(area) == 0) {
    }
    __CBE_MFC_ORDER();
    area->SPU_In_Mbox = word;
}

static __inline__ void _spe_sig_notify_1_write(volatile spe_sig_notify_1_area_t* area, unsigned int word) {
    area->SPU_Sig_Notify_1 = word;
}

static __inline__ void _spe_sig_notify_2_write(volatile spe_sig_notify_2_area_t* area, unsigned int word) {
    area->SPU_Sig_Notify_2 = word;
}

static __inline__ void _spe_mssync_start(volatile spe_mssync_area_t* area) { area->MFC_MSSync = 0; }

static __inline__ unsigned int _spe_mssync_status(volatile spe_mssync_area_t* area) { return area->MFC_MSSync; }
