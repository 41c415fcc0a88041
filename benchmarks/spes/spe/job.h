// What the PPE gives each SPE.
#pragma once

struct __attribute__((aligned(128))) job {
    /// With none, the SPE answers its mailbox instead.
    unsigned rounds;
    /// Its share of the work of a round.
    unsigned steps;
    /// The SPEs that meet after each round, and the address of the count of their arrivals.
    unsigned parties;
    unsigned barrier;
};
