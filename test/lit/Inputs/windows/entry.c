// The start-up code of a DLL in the MSVC ABI, for want of Microsoft's. It runs
// the initialisers and, unless NO_ATEXIT is defined, exit handlers.

typedef void (*handler)(void);

#define MARK(name, place)                                                      \
  __attribute__((used, section(".CRT$X" place))) static const handler name = 0
MARK(first, "CA");
MARK(first_of_c, "IA");
MARK(last, "CZ");
MARK(last_of_c, "IZ");

static void run(const handler *volatile from, const handler *volatile to) {
  for (; from != to; ++from)
    if (*from)
      (*from)();
}

static handler handlers[16];
static int count;

#ifndef NO_ATEXIT
int atexit(handler function) {
  handlers[count++] = function;
  return 0;
}
#endif

int entry(void *module, unsigned reason, void *reserved) {
  (void)module, (void)reserved;
  if (reason == 1) {
    run(&first_of_c, &last_of_c);
    run(&first, &last);
  }
  while (reason == 0 && count)
    handlers[--count]();
  return 1;
}
