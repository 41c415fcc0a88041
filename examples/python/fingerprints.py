"""Finds the molecules most like a query, by the Tanimoto similarity of 1024-bit fingerprints.

The kernel is written for one query: its bits are constants in the code. Each SPE streams its share of the library
through local store, and counts the bits that four fingerprints at a time have in common with the query.
"""

import numpy as np
from numpy.typing import NDArray

import cellar
from cellar import Blocks, Loop, Variable, Zip, f32, spu, u32

WORDS = 32
BYTES = 4 * WORDS
PER_BLOCK = 128


def count_bits(code: cellar.Stream, vectors: list[cellar.Value]) -> Variable:
    """The number of set bits, in every word."""
    # No byte can reach 256, so the counts may be added as words.
    per_byte = sum(spu.cntb.ex(vector) for vector in vectors)
    total = Variable(code, u32, spu.sumb.ex(per_byte, spu.r[0]))
    total += spu.rotqbyi.ex(total, 8)
    total += spu.rotqbyi.ex(total, 4)
    return total


def build(query: NDArray[np.uint32], molecules: int, schedule: bool = True) -> cellar.Stream:
    """Takes the library and an array for the scores. `molecules` is a multiple of four."""
    code = cellar.Stream(allocate=True, schedule=schedule)
    wanted = [Variable(code, u32, part.tolist()) for part in query.reshape(-1, 4)]
    in_query = int(np.unpackbits(query.view(np.uint8)).sum())
    lanes = [Variable(code, cellar.bits, spu.fsmbi.ex(0xF000 >> 4 * lane)) for lane in range(4)]

    library = Blocks(code, code.parameter(0), molecules * BYTES, block=PER_BLOCK * BYTES, parallel=True)
    scores = Blocks(code, code.parameter(1), molecules * 4, block=PER_BLOCK * 4, loads=False, stores=True)
    for prints, results in Zip(library, scores):
        four_prints = Loop(code, prints, prints + library.size, 4 * BYTES)
        for at, score in Zip(four_prints, cellar.Elements(code, results, PER_BLOCK, f32, loads=False)):
            common, own = Variable(code, u32, 0), Variable(code, u32, 0)
            for lane, mask in enumerate(lanes):
                parts = [Variable(code, u32) for _ in wanted]
                for n, part in enumerate(parts):
                    part.load(at, lane * BYTES + 16 * n)
                common |= mask & count_bits(code, [part & bits for part, bits in zip(parts, wanted, strict=True)])
                own |= mask & count_bits(code, [*parts])
            either = own + in_query - common
            score.v = cellar.Value(spu.cuflt.ex(common, 0), f32) / spu.cuflt.ex(either, 0)
    return code


def main() -> None:
    random = np.random.default_rng(1)
    library = np.packbits(random.random((10_000, 8 * BYTES)) < 0.2, axis=1).view(np.uint32)
    query = library[1234] | library[4321]
    scores = np.zeros(len(library), np.float32)
    cellar.join(build(query, len(library)).start_many(4, library, scores))

    common, either = (np.unpackbits(bits.view(np.uint8), axis=1).sum(1) for bits in (library & query, library | query))
    np.testing.assert_allclose(scores, common / either, rtol=1e-6)
    for molecule in np.argsort(-scores)[:3]:
        print(f"molecule {molecule:4}: {scores[molecule]:.3f}")
    for schedule in False, True:
        cycles = build(query, len(library), schedule).time(library, scores).cycles / len(library)
        print(f"{'scheduled' if schedule else 'as written'}: {cycles:.0f} cycles a molecule on one SPE")


if __name__ == "__main__":
    main()
