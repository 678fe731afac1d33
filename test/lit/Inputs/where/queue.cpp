#include <mutex>

extern "C" void drain(int is_stuck) {
  static std::mutex lock;
  lock.lock();
  if (is_stuck)
    lock.lock();
  lock.unlock();
}
