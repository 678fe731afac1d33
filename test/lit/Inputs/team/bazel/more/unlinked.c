void unlinked(void) {}
