// The number of buckets for a hash table. In local store that is small enough for trial division.
#include <unordered_set>

namespace {

bool is_prime(size_t n) {
    for (size_t factor = 2; factor <= n / factor; ++factor)
        if (n % factor == 0)
            return false;
    return n > 1;
}

} // namespace

size_t std::__next_prime(size_t n) {
    while (n && !is_prime(n))
        ++n;
    return n;
}
