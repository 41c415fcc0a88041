int in_both_files;

inline int inline_in_both(int n) { return n + 2; }

int from_the_other_file(void) { return inline_in_both(only_inline_here(in_both_files)); }
