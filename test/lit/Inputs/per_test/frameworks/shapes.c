#include <signal.h>

int square(int side) { return side * side; }

int cube(int side) { return side * side * side; }

int unit(void) { return 1; }

int unused(void) { return 0; }

void crash(void) { raise(SIGSEGV); }
