/* Waiting for tag groups, and sharing the 32 tags between the parts of a program. */

#define MFC_TAG_UPDATE_IMMEDIATE 0
#define MFC_TAG_UPDATE_ANY 1
#define MFC_TAG_UPDATE_ALL 2

#define mfc_write_tag_mask(mask) spu_writech(MFC_WrTagMask, mask)
#define mfc_read_tag_mask() spu_readch(MFC_RdTagMask)

#define mfc_write_tag_update(condition) spu_writech(MFC_WrTagUpdate, condition)
#define mfc_write_tag_update_immediate() mfc_write_tag_update(MFC_TAG_UPDATE_IMMEDIATE)
#define mfc_write_tag_update_any() mfc_write_tag_update(MFC_TAG_UPDATE_ANY)
#define mfc_write_tag_update_all() mfc_write_tag_update(MFC_TAG_UPDATE_ALL)
#define mfc_stat_tag_update() spu_readchcnt(MFC_WrTagUpdate)

#define mfc_read_tag_status() spu_readch(MFC_RdTagStat)
#define mfc_read_tag_status_immediate() spu_mfcstat(MFC_TAG_UPDATE_IMMEDIATE)
#define mfc_read_tag_status_any() spu_mfcstat(MFC_TAG_UPDATE_ANY)
#define mfc_read_tag_status_all() spu_mfcstat(MFC_TAG_UPDATE_ALL)
#define mfc_stat_tag_status() spu_readchcnt(MFC_RdTagStat)

#define MFC_TAG_VALID 0
#define MFC_TAG_INVALID 0xffffffff

#ifdef __cplusplus
extern "C" {
#endif
unsigned __mfc_tag_reserve(void);
unsigned __mfc_tag_release(unsigned __tag);
unsigned __mfc_multi_tag_reserve(unsigned __count);
unsigned __mfc_multi_tag_release(unsigned __first, unsigned __count);
#ifdef __cplusplus
}
#endif

#define mfc_tag_reserve __mfc_tag_reserve
#define mfc_tag_release __mfc_tag_release
#define mfc_multi_tag_reserve __mfc_multi_tag_reserve
#define mfc_multi_tag_release __mfc_multi_tag_release
