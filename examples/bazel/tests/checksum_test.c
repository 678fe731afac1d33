#include "checksum.h"

int main(void) { return checksum("ab") == checksum("ba"); }
