#include "check.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <spu_intrinsics.h>
#include <unordered_map>
#include <vector>

int main() {
    std::vector<int> numbers;
    std::map<int, int> ordered;
    std::unordered_map<int, int> hashed;
    for (int n = 0; n < HIDDEN(101); ++n) {
        numbers.push_back(n * 37 % 101);
        ordered[numbers.back()] = hashed[numbers.back()] = n;
    }
    CHECK(ordered.begin()->first == 0 && ordered.at(37) == 1 && hashed.at(74) == 2 && !hashed.contains(101));

    std::sort(numbers.begin(), numbers.end());
    CHECK(numbers[17] == 17 && std::accumulate(numbers.begin(), numbers.end(), 0) == 5050);

    const std::vector<vec_float4> vectors(HIDDEN(3), spu_splats(2.0F));
    CHECK(spu_extract(spu_madd(vectors[0], vectors[1], vectors[2]), 3) == 6);
    puts("passed");
}
