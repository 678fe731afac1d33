// Coroutines are resumed by other threads than those that started them. Under
// ThinLTO they are split only after the pass has run.
//
// RUN: for flags in -O0 -O2 '-O2 -flto=thin' '-O2 -flto'; do rm -rf p && \
// RUN:   clang++ -std=c++20 $flags %cflags %s %link-gold -pthread -o main && \
// RUN:   killed ./main && expect-counts step=8000000 && \
// RUN:   counts p/* | grep -E '^_Z5countv.*: 2( .*)? 8000000' || exit; done
//
// Each phi of the half bias comes before any debug record.
//
// RUN: clang++ -std=c++20 -g %cflags -c -emit-llvm %s -o - | opt -passes=verify -disable-output

#include <coroutine>
#include <csignal>
#include <pthread.h>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

extern "C" void step() { __asm__ volatile(""); }

Task count() {
  co_await std::suspend_always{};
  for (int I = 0; I < 4000000; ++I)
    step();
}

static void *resume(void *Address) {
  std::coroutine_handle<>::from_address(Address).resume();
  return nullptr;
}

int main() {
  Task Tasks[] = {count(), count()};
  pthread_t Threads[2];
  for (int I = 0; I < 2; ++I)
    pthread_create(&Threads[I], nullptr, resume, Tasks[I].Handle.address());
  for (pthread_t Thread : Threads)
    pthread_join(Thread, nullptr);
  std::raise(SIGKILL);
}
