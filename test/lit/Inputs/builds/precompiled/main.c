// Only the precompiled header defines this.
static inline int sign(int n, int unused);

int main(void) { return sign(1, 0) - 1; }
