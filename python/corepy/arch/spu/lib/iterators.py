"""Loops for the SPU."""

import cellar
from corepy.spre.iterators import CTR, DEC, INC, Iterator, memory_desc, parallel, syn_iter, syn_range, zip_iter
from corepy.spre.iterators import vector_iter as spu_vec_iter

# fmt: off
__all__ = [
    "CTR", "DEC", "INC", "memory_desc", "parallel", "spu_vec_iter", "stream_buffer", "syn_iter", "syn_range", "zip_iter"
]
# fmt: on


class stream_buffer(Iterator):
    """Sizes are in bytes. `ls` is the buffer's address in local store, or for two buffers it may be both."""

    def __init__(
        self,
        code: cellar.Stream,
        ea: object,
        data_size: object,
        buffer_size: int,
        ls: int | list[int],
        buffer_mode: str = "single",
        save: bool = False,
    ) -> None:
        if buffer_mode not in ("single", "double"):
            raise ValueError(f"there is no buffer_mode {buffer_mode!r}: use 'single' or 'double'")
        buffers = 1 if buffer_mode == "single" else 2
        places = ls if isinstance(ls, list) else [ls + n * int(buffer_size) for n in range(buffers)]
        blocks = cellar.Blocks(code, ea, data_size, block=buffer_size, buffers=buffers, places=places, stores=save)
        super().__init__(code, blocks)
