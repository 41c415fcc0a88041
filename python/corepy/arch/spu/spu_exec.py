"""The host's side of an SPE's mailboxes, signals and proxy DMA."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import cellar
from corepy.spre.execution import ExecParams as ExecParams
from corepy.spre.execution import ThreadInfo as ThreadInfo

# An executable that was built for CorePy stops with this code, to have its parameters delivered.
READY = 0xD


def get_num_avail_spus() -> int:
    """As on a Cell. Cellar runs as many as it is asked to."""
    return 8


def write_in_mbox(thread: ThreadInfo, word: object) -> None:
    thread.run.send(word)


def write_in_mbox_list(threads: Iterable[ThreadInfo], word: object) -> None:
    for thread in threads:
        thread.run.send(word)


def stat_in_mbox(thread: ThreadInfo) -> int:
    return thread.run.room


def read_out_mbox(thread: ThreadInfo) -> int:
    return thread.run.receive()


poll_out_mbox = read_out_mbox


def stat_out_mbox(thread: ThreadInfo) -> int:
    return thread.run.waiting()


def read_out_ibox(thread: ThreadInfo) -> int:
    return thread.run.receive(interrupt=True)


def stat_out_ibox(thread: ThreadInfo) -> int:
    return thread.run.waiting(interrupt=True)


def write_signal(thread: ThreadInfo, which: int, word: object) -> None:
    thread.run.signal(which, word)


def set_signal_mode(thread: ThreadInfo, which: int, mode: int) -> None:
    thread.run.set_signal_or_mode(which, bool(mode))


def _proxy(
    command: int, thread: ThreadInfo, lsa: int, ea: object, size: int, tag: int = 0, tid: int = 0, rid: int = 0
) -> None:
    thread.run.proxy_dma(command, lsa, ea, size)


# A proxy transfer is complete on return, so barriers, fences and tags have nothing to order.
spu_get = spu_getb = spu_getf = partial(_proxy, cellar.spu.GET)
spu_put = spu_putb = spu_putf = partial(_proxy, cellar.spu.PUT)


def read_tag_status(thread: ThreadInfo, mask: int) -> int:
    return mask


poll_tag_status = read_tag_status_all = read_tag_status


def run_native_code_async(
    program: str | Path | cellar.Program, params: ExecParams | None = None, mode: str = "int"
) -> ThreadInfo:
    loaded = program if isinstance(program, cellar.Program) else cellar.Program(program)
    return ThreadInfo(loaded.start(*(params or ExecParams()).arguments("SPU")), mode, False, True)


def join_native_code(thread: ThreadInfo) -> object:
    while thread.run.join().stop_code == READY:
        thread.run.resume()
    return thread.run.exit_status if thread.mode in ("int", "async") else thread.result()


def run_native_code(program: str | Path, params: ExecParams | None = None) -> object:
    return join_native_code(run_native_code_async(program, params))
