// A DLL that takes charge of its own profile, as it would with stock.

#include <chrono>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <thread>

extern "C" {
int __llvm_profile_runtime;
void __llvm_profile_initialize_file(void);
int __llvm_profile_write_file(void);
}

static volatile int sink;

extern "C" void manual() {
  try {
    if (++sink % 4 == 0)
      throw std::runtime_error("every fourth");
  } catch (const std::exception &) {
    sink = 0;
  }
}

extern "C" void before_unloading() {
  __llvm_profile_initialize_file();
  int attempt = 1;
  while (__llvm_profile_write_file() != 0 && ++attempt <= 3)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  std::printf("%s\n", attempt <= 3 ? "written" : "not written");
  std::fflush(stdout);
}

extern "C" void keep_writing() {
  __llvm_profile_initialize_file();
  std::ofstream("writing").close();
  for (;;)
    __llvm_profile_write_file();
}
