"""Particles that fall and bounce, streamed through six SPEs with double buffering.

A particle is two vectors: its position and its velocity, each as x, y, z and a spare lane.
"""

import numpy as np
from numpy.typing import NDArray

import cellar
from cellar import Blocks, Loop, Variable, f32, fmadd, select

SPES = 6
STEPS = 100
PARTICLES = 100_000
TICK = 1 / 64
GRAVITY = [0.0, -9.75, 0.0, 0.0]
BOUNCE = 0.75
UNROLL = 4


def build(particles: cellar.Array) -> cellar.Stream:
    """One step for every particle, in a box whose walls are at zero."""
    code = cellar.Stream(allocate=True, schedule=True)
    gravity, tick = Variable(code, f32, GRAVITY), Variable(code, f32, TICK)
    zero, bounce = Variable(code, f32, 0), Variable(code, f32, -BOUNCE)
    blocks = Blocks(code, particles, block=8192, stores=True, parallel=True)
    for block in blocks:
        for at in Loop(code, block, block + blocks.size, 32 * UNROLL):
            for offset in range(0, 32 * UNROLL, 32):
                position, velocity = Variable(code, f32), Variable(code, f32)
                position.load(at, offset)
                velocity.load(at, offset + 16)
                velocity.v = fmadd(gravity, tick, velocity)
                position.v = fmadd(velocity, tick, position)
                velocity.v = select(position < zero, velocity * bounce, velocity)
                position.v = abs(position)
                position.store(at, offset)
                velocity.store(at, offset + 16)
    return code


def step_on_host(state: NDArray[np.float32]) -> NDArray[np.float64]:
    velocity = state[:, 1] + np.multiply(GRAVITY, TICK)
    position = state[:, 0] + velocity * TICK
    return np.stack([abs(position), np.where(position < 0, -BOUNCE * velocity, velocity)], axis=1)


def main() -> None:
    # An Array lies in main memory, so nothing is copied between steps.
    particles = cellar.Array("f", 8 * PARTICLES)
    state = np.asarray(particles).reshape(PARTICLES, 2, 4)
    random = np.random.default_rng(1)
    state[:, 0, :3] = random.uniform(0, 10, (PARTICLES, 3))
    state[:, 1, :3] = random.uniform(-2, 2, (PARTICLES, 3))

    code = build(particles)
    for step in range(STEPS):
        expected = step_on_host(state) if step % 25 == 0 else None
        cellar.join(code.start_many(SPES))
        if expected is not None:
            np.testing.assert_allclose(state, expected, atol=1e-4)
            print(f"step {step:2}: mean height {state[:, 0, 1].mean():.2f}")
    print(f"{code.time().cycles / PARTICLES:.1f} cycles a particle on one SPE")


if __name__ == "__main__":
    main()
