// Recursions that rely on tail calls still need no stack.
//
// RUN: clang -O2 %cflags %s %link -o a && (ulimit -s 1024 && ./a)
// RUN: expect-lines %s a

enum { ROUNDS = 1000000 };
static volatile int total;

__attribute__((noinline)) static int is_odd(int n);

__attribute__((noinline)) static int is_even(int n) {
  int next = n - 1;
  if (!n)
    return 1;
  return is_odd(next); // runs 500000
}

static int is_odd(int n) {
  if (!n)
    return 0;
  return is_even(n - 1); // runs 500000
}

static void count_down(int n) {
  ++total;
  if (n)
    count_down(n - 1); // runs 1000000
}

static int dispatch(int n);
static int (*volatile handler)(int) = dispatch;

static int dispatch(int n) {
  if (!n)
    return 0;
  return handler(n - 1); // runs 1000000
}

static long (*volatile other)(void);

static long must(void) {
  if (!--total)
    return 0;
  __attribute__((musttail)) return other(); // runs 1000000
}

int main(void) {
  other = must;
  count_down(ROUNDS);
  return !is_even(ROUNDS) + dispatch(ROUNDS) + (int)must();
}
