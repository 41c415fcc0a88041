"""Unit tests for SPU code that is written in C. Run them with pytest."""

import numpy as np
import pytest

import cellar

SOURCE = r"""
#include <spu_intrinsics.h>
#include <spu_mfcio.h>

void saxpy(float a, const vec_float4* x, vec_float4* y, int vectors) {
    for (int n = 0; n < vectors; ++n)
        y[n] = spu_madd(spu_splats(a), x[n], y[n]);
}

/* Sends the sum of envp words at argp. */
int main(unsigned long long id, unsigned long long argp, unsigned long long envp) {
    static int words[4096] __attribute__((aligned(128)));
    int sum = 0;
    mfc_get(words, argp, envp * sizeof(int), 0, 0, 0);
    mfc_write_tag_mask(1);
    mfc_read_tag_status_all();
    for (unsigned n = 0; n < envp; ++n)
        sum += words[n];
    spu_write_out_mbox(sum);
    return 0;
}
"""


@pytest.fixture(scope="module")
def kernel() -> cellar.Program:
    return cellar.compile(SOURCE)


@pytest.mark.parametrize("length", [0, 4, 1000])
def test_saxpy(kernel: cellar.Program, length: int) -> None:
    x, y = np.arange(length, dtype=np.float32), np.ones(length, np.float32)
    kernel.call("saxpy", 2.5, x, y, length // 4)
    np.testing.assert_array_equal(y, 2.5 * x + 1)


def test_saxpy_keeps_up_with_its_loads_and_stores(kernel: cellar.Program) -> None:
    x, y = np.zeros(8192, np.float32), np.zeros(8192, np.float32)
    assert kernel.time_call("saxpy", 1.0, x, y, 2048).cycles < 16 * 2048


def test_main_sums_main_memory(kernel: cellar.Program) -> None:
    run = kernel.run(0, np.arange(100, dtype=np.int32), 100)
    assert (run.receive(), run.exit_status) == (4950, 0)


def test_a_transfer_of_an_odd_size_faults(kernel: cellar.Program) -> None:
    with pytest.raises(cellar.Fault, match="12 bytes"):
        kernel.run(0, np.arange(3, dtype=np.int32), 3)
