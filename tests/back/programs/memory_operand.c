int main(void) {
    static vector int stored = {7};
    vector int loaded;
    asm("lq%p1 %0,%1" : "=r"(loaded) : "m"(stored));
    __builtin___clear_cache((char*)main, (char*)main + 4);
    return loaded[0] != 7;
}
