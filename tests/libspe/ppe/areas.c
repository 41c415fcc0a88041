// Local store and problem-state registers, mapped.
#include "checks.h"

#include <cbe_mfc.h>

CHECK(mapped_mailboxes) {
    struct job* job = start(prepare(SPE_MAP_PS, echo, 0));
    spe_spu_control_area_t* control = spe_ps_area_get(job->spe, SPE_CONTROL_AREA);
    EXPECT(control->SPU_Mbox_Stat == 0x400);
    for (unsigned n = 1; n < 2000; ++n) {
        _spe_in_mbox_write(control, n);
        EXPECT(_spe_out_mbox_read(control) == n + 1);
    }
    _spe_in_mbox_write(control, 0);
    EXPECT(finish(job) == 0);
    EXPECT_NULL(spe_ps_area_get(spe_context_create(0, NULL), SPE_CONTROL_AREA), EACCES);
}

CHECK(signals_between_spes) {
    struct job* receiver = start(prepare(SPE_MAP_PS, report_signals, 0));
    volatile spe_sig_notify_1_area_t* first = spe_ps_area_get(receiver->spe, SPE_SIG_NOTIFY_1_AREA);
    struct job* sender = start(prepare(0, write_register, 11));
    send_word(sender, (uintptr_t)&first->SPU_Sig_Notify_1);
    EXPECT(finish(sender) == 0);
    EXPECT(first->SPU_Sig_Notify_1 == 11);
    _spe_sig_notify_2_write(spe_ps_area_get(receiver->spe, SPE_SIG_NOTIFY_2_AREA), 12);
    send_word(receiver, 0);
    EXPECT(receive_word(receiver) == 11);
    EXPECT(receive_word(receiver) == 12);
}

CHECK(mapped_proxy_dma) {
    static unsigned words[4] __attribute__((aligned(16))) = {1, 2, 3, 4};
    spe_context_ptr_t spe = spe_context_create(SPE_MAP_PS, NULL);
    volatile spe_mfc_command_area_t* area = spe_ps_area_get(spe, SPE_MFC_COMMAND_AREA);
    volatile unsigned* store = spe_ls_area_get(spe);
    EXPECT(spe_ls_size_get(spe) == 256 * 1024);
    EXPECT(area->MFC_QStatus == 0x80000008);

    // Only reading the status queues a command, and only once.
    area->MFC_LSA = 0x100;
    area->MFC_EAL = (uintptr_t)words;
    area->MFC_Size_Tag = 16 << 16 | 2;
    area->MFC_ClassID_CMD = MFC_GET_CMD;
    _spe_mfc_write_tag_mask(area, 1 << 2);
    EXPECT(_spe_mfc_read_tag_status_all(area) == 1 << 2 && store[0x43] == 0);
    EXPECT(area->MFC_CMDStatus == 0);
    EXPECT(area->MFC_CMDStatus == 1);
    EXPECT(_spe_mfc_read_tag_status_any(area) == 1 << 2 && store[0x43] == 4);

    store[0x40] = 9;
    _spe_mfc_put(area, 0x100, words, 16, 2, 0, 0);
    _spe_mfc_read_tag_status_all(area);
    EXPECT(((volatile unsigned*)words)[0] == 9);
    spe_mssync_area_t* sync = spe_ps_area_get(spe, SPE_MSSYNC_AREA);
    _spe_mssync_start(sync);
    EXPECT(_spe_mssync_status(sync) == 0);
}

CHECK(run_control) {
    struct job* job = start(prepare(SPE_MAP_PS, count_up, 0));
    volatile spe_spu_control_area_t* control = spe_ps_area_get(job->spe, SPE_CONTROL_AREA);
    volatile unsigned* store = spe_ls_area_get(job->spe);
    volatile unsigned* counter = store + receive_word(job) / 4;
    EXPECT(control->SPU_Status == 1);
    control->SPU_RunCntl = 0;
    while (control->SPU_Status & 1) {
    }
    const unsigned count = *counter;
    nanosleep(&(struct timespec){0, 100000}, NULL);
    EXPECT(*counter == count);
    control->SPU_RunCntl = 1;
    while (*counter == count) {
    }

    control->SPU_RunCntl = 0;
    while (control->SPU_Status & 1) {
    }
    store[0x30000 / 4] = 0x2006;
    control->SPU_NPC = 0x30000;
    control->SPU_RunCntl = 1;
    pthread_join(job->thread, NULL);
    EXPECT(job->info.result.spe_exit_code == 6);
    EXPECT(control->SPU_Status == 0x20060002 && control->SPU_NPC == 0x30004);
}

CHECK(bad_mapped_proxy_dma) {
    struct job* job = prepare(SPE_MAP_PS | SPE_EVENTS_ENABLE, echo, 0);
    _spe_mfc_get(spe_ps_area_get(job->spe, SPE_MFC_COMMAND_AREA), 0x30004, job, 16, 0, 0, 0);
    EXPECT(run(job, 0) == -1 && job->info.result.spe_runtime_exception == SPE_DMA_ALIGNMENT);
}
