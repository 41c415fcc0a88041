// Heat spreads through a square plate whose top edge is held at 1 and the others at 0. Blocks trade their edges and
// relax at their own pace, and between bursts of sweeps the program balances the load.
//
//   jacobi [CHECKPOINT]     saves after each burst, and goes on from the file if it exists
#include "relax.h"

#include <cellar/offload.h>

#include <cstdio>

using namespace cellar::offload;

constexpr int blocks = 4, side = 20, pitch = side + 2, burst = 1000;

class Block : public Element<Block, 2> {
public:
    Block() {
        if (index()[0] == 0)
            std::fill_n(now_.begin(), pitch, 1.0F);
        next_ = now_;
    }
    void pup(Pup& p) { p(now_, next_, sweeps_, edges_); }

    /// Gives the largest change of a point in the last sweep.
    Task<float> relax(int sweeps) {
        float change = 0;
        for (const int last = sweeps_ + sweeps; sweeps_ < last; ++sweeps_) {
            for (int neighbours = send_edges(); neighbours > 0; --neighbours) {
                const auto [border, values] = co_await edges_.take(sweeps_);
                for (int n = 0; n < side; ++n)
                    now_[point(border, 0, n)] = values[n];
            }
            co_await accelerate<Relax>(now_, next_, side, change);
            now_.swap(next_);
        }
        co_return change;
    }

    void receive(int sweep, int border, std::vector<float> values) { edges_.put(sweep, {border, std::move(values)}); }

    double heat() const {
        double total = 0;
        for (int depth = 1; depth <= side; ++depth)
            for (int n = 0; n < side; ++n)
                total += now_[point(0, depth, n)];
        return total;
    }

private:
    /// The borders are top, bottom, left and right. Depth 0 is the border itself.
    static int point(int border, int depth, int along) {
        const int across = border % 2 == 0 ? depth : pitch - 1 - depth;
        return border < 2 ? across * pitch + along + 1 : (along + 1) * pitch + across;
    }

    /// Returns the number of neighbours.
    int send_edges() {
        int neighbours = 0;
        for (int border = 0; border < 4; ++border) {
            Index<2> other = index();
            const std::int64_t moved = other[border / 2] += border % 2 == 0 ? -1 : 1;
            if (moved < 0 || moved == blocks)
                continue;
            std::vector<float> values(side);
            for (int n = 0; n < side; ++n)
                values[n] = now_[point(border, 1, n)];
            array()[other].send<&Block::receive>(sweeps_, border ^ 1, std::move(values));
            ++neighbours;
        }
        return neighbours;
    }

    std::vector<float> now_ = std::vector<float>(pitch * pitch), next_;
    int sweeps_ = 0;
    Inbox<std::pair<int, std::vector<float>>> edges_;
};

int main(int argc, char** argv) {
    return run_main([&]() -> Task<> {
        const Checkpoint checkpoint(argc > 1 ? argv[1] : "");
        Array<Block, 2> plate;
        int sweeps = 0;
        float change = 1;
        if (checkpoint.exists())
            checkpoint.restore(plate, sweeps, change);
        else
            plate = Array<Block, 2>::create({.size = {blocks, blocks}, .balanced = true});

        while (change > 1e-6F) {
            change = co_await plate.reduce<&Block::relax, Max>(burst);
            sweeps += burst;
            std::printf("sweep %d: largest change %.3g\n", sweeps, change);
            co_await balance();
            if (argc > 1)
                co_await checkpoint.save(plate, sweeps, change);
        }
        const double heat = co_await plate.reduce<&Block::heat, Reproducible<Sum>>();
        std::printf("mean temperature %.9f\n", heat / (blocks * side * blocks * side));
    });
}
