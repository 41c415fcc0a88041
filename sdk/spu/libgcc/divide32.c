// Code that is compiled for size calls these. Here, at -O2, the compiler expands the division.

int __divsi3(int a, int b) { return a / b; }
int __modsi3(int a, int b) { return a % b; }
unsigned __udivsi3(unsigned a, unsigned b) { return a / b; }
unsigned __umodsi3(unsigned a, unsigned b) { return a % b; }
