// The function NAME calls f through a pointer, and copies 7 bytes.

void f(void) {}

static void (*volatile callee)(void) = f;
static volatile __SIZE_TYPE__ size = 7;
char from[8], to[8];

#ifdef _MSC_VER // There is no C library.
void *memcpy(void *target, const void *source, __SIZE_TYPE__ count) {
  return target;
}
#endif

void NAME(void) {
  callee();
  __builtin_memcpy(to, from, size);
}
