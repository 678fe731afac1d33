#include "bazelrc.h"

#include "support/subprocess.h"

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
  // From Bazel 7 on, an action has a /tmp of its own.
  if (g_str_has_prefix(recipe->build->folder, "/tmp/"))
    print_option("sandbox_add_mount_pair", recipe->build->prefix);
}

/// That of the Bazel on PATH, which may depend on the current folder; or 0.
static unsigned long find_bazel_version(void) {
  char *errors,
      *text = capture((const char *[]){"bazel", "--version", NULL}, &errors);
  // Some wrappers pass on only a command, which is slower.
  if (!text)
    text = capture((const char *[]){"bazel", "version", "--gnu_format", NULL},
                   &errors);
  const char *number = text ? strstr(text, "bazel ") : NULL;
  return number ? strtoul(number + strlen("bazel "), NULL, 10) : 0;
}

static void print_override(const char *option, const char *name,
                           const char *prefix) {
  print_option(option,
               g_strdup_printf("%s=%s/share/everprof/bazel", name, prefix));
}

/// Before Bazel 8, no option adds a repository under Bzlmod. So ours takes the
/// place of the one that Bazel has its own generators from, by its names
/// without and with Bzlmod.
static void print_repository(const char *prefix) {
  bool can_inject = find_bazel_version() >= 8;
  printf("\n# For Bazel %s.\n", can_inject ? "8 and later" : "6 and 7");
  if (can_inject) {
    print_override("inject_repository", "everprof", prefix);
  } else {
    print_override("override_repository", "remote_coverage_tools", prefix);
    print_override(
        "override_repository",
        "bazel_tools~remote_coverage_tools_extension~remote_coverage_tools",
        prefix);
  }
  const char *package = can_inject ? "@everprof//" : "@bazel_tools//tools/test";
  print_option("coverage_output_generator",
               g_strconcat(package, ":lcov_merger", NULL));
  print_option("coverage_report_generator",
               g_strconcat(package, ":coverage_report_generator", NULL));
}

static void print_generators(const char *prefix) {
  puts("\n# In an action of its own, the output generator sees failed tests "
       "too.");
  print_option("experimental_split_coverage_postprocessing", "true");
  print_option("experimental_fetch_all_coverage_outputs", "true");
  // This makes the test's binaries inputs of that action.
  print_option("experimental_generate_llvm_lcov", "true");
  print_option("combined_report", "lcov");
  print_repository(prefix);
}

void print_bazelrc(const struct recipe *recipe) {
  if (recipe->mode != MODE_COVERAGE || recipe->folder || is_cross(recipe))
    fail("--bazelrc is for 'bazel coverage' on this machine; leave out --mode, "
         "--profile-use, --dir and --target, or give Bazel the flags of "
         "--compile and --link as --copt and --linkopt");
  puts("# From 'everprof flags --bazelrc'. Write it again after an upgrade of "
       "everprof or Bazel.");
  print_compiler(recipe->build);
  print_flags(recipe);
  print_generators(recipe->build->prefix);
}
