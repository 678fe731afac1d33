// With a folder built in, a program records there whatever its environment and
// its working folder. LLVM_PROFILE_FILE still comes first.
//
// RUN: for mode in coverage pgo; do rm -rf "it's here" && \
// RUN:   eval "clang $(everprof flags --compile --mode $mode --dir "it's here") %s %link -o main" && \
// RUN:   silent env -i -C / $PWD/main && silent env -i ./main && silent ./main && \
// RUN:   expect-counts main=2 it*/* && expect-counts main=1 && rm -r p || exit; done
// RUN: ends-with 2 1 everprof flags --compile --dir 100%% | grep 'percent sign'
//
// RUN: printf '%%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' \
// RUN:   'add_executable(main %s)' > CMakeLists.txt
// RUN: cmake -B b -G Ninja -DCMAKE_TOOLCHAIN_FILE=%toolchain '-DEVERPROF_DIR=My Profiles'
// RUN: cmake --build b && silent env -i b/main && expect-counts main=1 b/My\ Profiles/*

int main(void) { return 0; }
