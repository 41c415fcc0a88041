#include "offload/placement.h"

#include <gmock/gmock.h>

namespace cellar::offload::detail {
namespace {

using Seats = std::vector<Cpus>;
const Seats four_cores{{0, 4}, {1, 5}, {2, 6}, {3, 7}};

TEST(Placement, GivesEachWorkerAWholeCore) { EXPECT_EQ(place_workers(four_cores, 0, 1, 0, 99), four_cores); }

TEST(Placement, SplitsCoresBetweenRanksThatShareThem) {
    EXPECT_EQ(place_workers(four_cores, 1, 2, 0, 99), (Seats{{2, 6}, {3, 7}}));
    EXPECT_EQ(place_workers(four_cores, 2, 3, 0, 99), (Seats{{2, 6}, {3, 7}}));
}

TEST(Placement, PinsNothingUnlessWorkersAndCoresMatch) {
    EXPECT_EQ(place_workers(four_cores, 0, 1, 2, 99), Seats(2));
    EXPECT_EQ(place_workers(four_cores, 0, 1, 6, 99), Seats(6));
    EXPECT_EQ(place_workers(four_cores, 0, 1, 0, 3), Seats(3));
    for (int place = 0; place < 5; ++place)
        EXPECT_EQ(place_workers(four_cores, place, 5, 0, 99), Seats(1));
}

} // namespace
} // namespace cellar::offload::detail
