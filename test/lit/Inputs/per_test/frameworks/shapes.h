extern "C" {
int square(int side);
int cube(int side);
int unit(void);
void crash(void);
}

static const int one = unit();
