// For another kind of processor: checks its SIMD layer, checks the samples on its input, and writes its own.
#include "offload/kernels/simd_checks.h"
#include "offload_pup/sample.h"

#include <cstdio>

int main() {
    using namespace cellar;
    if (const int line = simd_checks::first_failure(1))
        return std::fprintf(stderr, "the SIMD check on line %d failed\n", line), 1;

    offload::Bytes bytes(1 << 22);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
    std::vector<test::Sample> theirs, own;
    offload::unpack(bytes, theirs);
    for (std::size_t seed = 0; seed < theirs.size(); ++seed)
        own.push_back(test::sample(seed));
    if (theirs != own)
        return std::fputs("the samples differ\n", stderr), 1;
    bytes = offload::pack(own);
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}
