import pytest

import cellar


@pytest.fixture(autouse=True)
def no_active_stream():
    yield
    for target in "spu", "ppu":
        cellar.set_active(target, None)
