// Exits at once, so that running it measures only Cellar's start-up.
int main(void) { return 0; }
