#include "bazelrc.h"

#include "support/basics.h"

#include <stdio.h>
#include <string.h>

static void print_option(const char *name, const char *value) {
  printf("coverage --%s=%s\n", name, shell_word(value));
}

static void print_compiler(const struct build *build) {
  const char *folder = find_llvm_tool(build, "clang");
  if (!folder)
    fail("the clang of LLVM %u is not installed; install it (on Debian, "
         "clang-%u), or choose another with --llvm",
         build->llvm, build->llvm);
  puts("\n# For the C++ toolchain that Bazel sets up by itself.");
  print_option("repo_env", g_strdup_printf("CC=%s/clang", folder));
  print_option("repo_env", "BAZEL_USE_LLVM_NATIVE_COVERAGE=1");
  // Bazel would run these on each test's profiles, for a result that we ignore.
  print_option("repo_env", "GCOV=/bin/true");
  print_option("repo_env", "BAZEL_LLVM_COV=/bin/true");
  print_option("repo_env", "BAZEL_LLVM_PROFDATA=/bin/true");
}

static void print_flags(const struct recipe *recipe) {
  puts("\n# Bazel instruments the targets that --instrumentation_filter "
       "matches.");
  print_option("experimental_use_llvm_covmap", "true");
  struct flags flags = compile_flags(recipe);
  for (size_t i = 0; i < flags.count; ++i)
    if (strcmp(flags.words[i], "-fprofile-instr-generate") != 0 &&
        strcmp(flags.words[i], "-fcoverage-mapping") != 0)
      print_option("copt", flags.words[i]);
  flags = link_flags(recipe);
  for (size_t i = 0; i < flags.count; ++i)
    print_option("linkopt", flags.words[i]);
}

static void print_generators(const char *prefix) {
  puts("\n# In an action of its own, the output generator sees failed tests "
       "too.");
  print_option("experimental_split_coverage_postprocessing", "true");
  print_option("experimental_fetch_all_coverage_outputs", "true");
  // This makes the test's binaries inputs of that action.
  print_option("experimental_generate_llvm_lcov", "true");
  print_option("override_repository",
               g_strdup_printf("everprof=%s/share/everprof/bazel", prefix));
  print_option("coverage_output_generator", "@everprof//:output_generator");
  print_option("coverage_report_generator", "@everprof//:report_generator");
  print_option("combined_report", "lcov");
}

void print_bazelrc(const struct recipe *recipe) {
  if (recipe->mode != MODE_COVERAGE || recipe->folder || is_cross(recipe))
    fail("--bazelrc is for 'bazel coverage' on this machine; leave out --mode, "
         "--profile-use, --dir and --target, or give Bazel the flags of "
         "--compile and --link as --copt and --linkopt");
  puts("# From 'everprof flags --bazelrc'. Write it again after an upgrade.");
  print_compiler(recipe->build);
  print_flags(recipe);
  print_generators(recipe->build->prefix);
}
