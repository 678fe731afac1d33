// What every random program includes, and what it shares with step.c.

#include <setjmp.h>

struct landing {
  jmp_buf buffer;
  struct landing *outer;
  int objects;
};

extern unsigned *tally;
/// How many objects with destructors are alive. No longjmp may skip one.
extern int objects;

void program(int d);

/// May end the run. Otherwise, returns a random number, or -1 for an error.
/// It tallies the call at `site`, and an even or odd result in the next two.
int step(int site);
__attribute__((noreturn)) void give_up(void);
/// Between these, step() may jump to the landing.
void arm(struct landing *landing);
void disarm(struct landing *landing);

#ifdef IS_PROGRAM

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ASSERT(condition) ((condition) ? (void)0 : give_up())
#define WITH_V(...)                                                            \
  do {                                                                         \
    ++v;                                                                       \
    __VA_ARGS__                                                                \
  } while (0)
#define CALL(...) (++v, __VA_ARGS__())
#define TRACE(site) step(site)
#define TRACE_IF(condition, call)                                              \
  do {                                                                         \
    if (condition)                                                             \
      call;                                                                    \
  } while (0)

static unsigned v;

static inline unsigned mix(unsigned x) { return x * 2654435761U >> 16; }

static inline unsigned sum(unsigned a, unsigned b, unsigned c) {
  return a + b + c;
}

#ifdef __cplusplus

static const int items[] = {1, 2, 3};

struct Counted {
  Counted() { ++objects; }
  Counted(const Counted &) = delete;
  ~Counted() { --objects; }
};

struct Plain {
  int value;
  explicit Plain(int d) : value(d) {}
};

template <class T> unsigned value_of(const T &object) { return object.value; }

struct Steps {
  enum { SPARE_SITE = 2 };
  int index = 0;
  Steps begin() const { return step(SPARE_SITE), Steps{0}; }
  Steps end() const { return Steps{2}; }
  bool operator!=(Steps end) const {
    return step(SPARE_SITE), index != end.index;
  }
  void operator++() { step(SPARE_SITE), ++index; }
  int operator*() const { return step(SPARE_SITE); }
};

#endif

#ifdef HAS_COROUTINES

#include <coroutine>

struct Task : Counted {
  struct promise_type {
    Task get_return_object() { return Task(*this); }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(unsigned) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };

  std::coroutine_handle<promise_type> handle;
  explicit Task(promise_type &promise) : handle(handle.from_promise(promise)) {}
  ~Task() { handle.destroy(); }
  bool done() const { return handle.done(); }
  void resume() const { handle.resume(); }
};

#endif
#endif
