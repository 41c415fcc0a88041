// For __builtin___clear_cache. The SPU has no cache, only instructions that it has fetched ahead.
void __clear_cache(void* begin, void* end) {
    (void)begin;
    (void)end;
    __builtin_si_sync();
}
