// everprof flags: prints a recipe's flags, quoted for a shell.

#include "../bazelrc.h"
#include "../files.h"
#include "../recipe.h"
#include "../rustc.h"
#include "../subprocess.h"

#include "abi.h"
#include "note.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: everprof flags (--compile | --link | --nvcc | --rustc | "
    "--bazelrc)\n"
    "                      [OPTION...]\n"
    "\n"
    "Prints the flags for clang, for the link, for nvcc, for rustc or for "
    "'bazel\n"
    "coverage'. Give each the same options. The first choice of each is the "
    "default.\n"
    "\n"
    "  --llvm N                    clang's major version; else the newest "
    "installed\n"
    "  --mode coverage|pgo|none    what to instrument for\n"
    "  --counters bias|thread|direct|hit\n"
    "                              thread: exact under threads; direct: no "
    "bias;\n"
    "                              hit: only whether code ran, exact and "
    "shared\n"
    "  --lines measured|derived    measured: right after a kill, exit or "
    "throw\n"
    "  --linker lld|bfd|gold|mold\n"
    "  --pin-loops auto|on|off     keep counts exact in a loop that is killed\n"
    "  --dir FOLDER                where to record if LLVM_PROFILE_FILE is not "
    "set\n"
    "  --profile-use FILE          optimise with a .profdata file instead\n"
    "  --target TRIPLE             aarch64-linux-gnu, x86_64-w64-mingw32 or\n"
    "                              x86_64-pc-windows-msvc\n"
    "  --bolt-safe                 keep relocations, and on AArch64 x16, for "
    "BOLT\n"
    "\n"
    "example:\n"
    "  make CC=clang-19 CFLAGS=\"$(everprof flags --compile --llvm 19)\" \\\n"
    "       LDFLAGS=\"$(everprof flags --link --llvm 19)\"\n";

static void print_flags(struct flags flags) {
  const char *line = "";
  for (size_t i = 0; i < flags.count; ++i)
    line = format("%s%s%s", line, i ? " " : "", shell_word(flags.words[i]));
  puts(line);
}

/// If llvm-profdata cannot tell, clang will have its own complaint.
static bool has_measured_functions(const struct build *build,
                                   const char *profile) {
  const char *folder = find_llvm_tool(build, "llvm-profdata");
  const char *text =
      folder
          ? capture((const char *[]){format("%s/llvm-profdata", folder), "show",
                                     "--all-functions", profile, NULL},
                    &(char *){NULL})
          : NULL;
  static const char key[] = "\n    Hash: 0x";
  for (; text && (text = strstr(text, key)); ++text)
    if (ep_is_measured_hash(strtoull(text + sizeof key - 1, NULL, 16)))
      return true;
  return false;
}

/// Returns the absolute path, since builds run in other folders.
static const char *check_profile(const struct build *build, const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    fail("cannot read the profile '%s': %s; name a .profdata file", path,
         strerror(errno));
  struct {
    char magic[8];
    uint64_t version;
  } header;
  bool indexed = fread(&header, sizeof header, 1, file) == 1 &&
                 !memcmp(header.magic, "\xfflprofi\x81", sizeof header.magic);
  fclose(file);
  const char *absolute = indexed ? realpath(path, NULL) : NULL;
  if (!absolute)
    fail("'%s' is not an indexed profile; make one with 'llvm-profdata merge "
         "-o app.profdata *.profraw'",
         path);
  if (!(header.version & EP_KIND_IR) && header.version & EP_KIND_BYTE_COVERAGE)
    fail(
        "'%s' says only which code has run, and clang needs to know how often; "
        "record it with --mode pgo",
        path);
  // Clang would take each such function for one whose source has changed.
  if (!(header.version & EP_KIND_IR) && has_measured_functions(build, absolute))
    fail("'%s' is a coverage profile with measured lines, whose added counters "
         "clang cannot optimise with; record it with --lines derived, or with "
         "--mode pgo",
         path);
  return absolute;
}

/// Returns the absolute path, since the program may run anywhere.
static const char *check_folder(const char *path) {
  const char *whole = is_from_windows(path) ? path : absolute(path);
  if (!*path || strchr(whole, '%'))
    fail(
        "--dir cannot be '%s'; give a folder with no percent sign in its path, "
        "which a file pattern has no way to quote",
        *path ? whole : "");
  return whole;
}

int flags_command(int argc, char **argv) {
  static const struct option options[] = {
      {"compile", no_argument, NULL, 'C'},
      {"nvcc", no_argument, NULL, 'N'},
      {"link", no_argument, NULL, 'L'},
      {"rustc", no_argument, NULL, 'R'},
      {"bazelrc", no_argument, NULL, 'B'},
      {"llvm", required_argument, NULL, 'v'},
      {"mode", required_argument, NULL, 'm'},
      {"counters", required_argument, NULL, 'c'},
      {"lines", required_argument, NULL, 'i'},
      {"linker", required_argument, NULL, 'l'},
      {"pin-loops", required_argument, NULL, 'p'},
      {"dir", required_argument, NULL, 'd'},
      {"profile-use", required_argument, NULL, 'u'},
      {"target", required_argument, NULL, 't'},
      {"bolt-safe", no_argument, NULL, 'b'},
      {"b", no_argument, NULL, 'b'}, // Short for that since the first release.
      {"help", no_argument, NULL, 'h'},
      {0},
  };
  struct recipe recipe = {0};
  const char *llvm = NULL, *profile = NULL, *triple = NULL;
  int wanted = 0;
  for (int option; (option = next_option(argc, argv, ":h", options, usage));)
    switch (option) {
    case 'v':
      llvm = optarg;
      break;
    case 'm':
      recipe.mode = choose("--mode", optarg, mode_names);
      break;
    case 'c':
      recipe.counters = choose("--counters", optarg, counters_names);
      break;
    case 'i':
      recipe.lines = choose("--lines", optarg, lines_names);
      break;
    case 'l':
      recipe.linker = choose("--linker", optarg, linker_names);
      break;
    case 'p':
      recipe.pinning = choose("--pin-loops", optarg, pinning_names);
      break;
    case 'd':
      recipe.folder = check_folder(optarg);
      break;
    case 'u':
      profile = optarg;
      break;
    case 't':
      triple = optarg;
      break;
    case 'b':
      recipe.bolt_safe = true;
      break;
    default:
      wanted = wanted && wanted != option ? -1 : option;
    }
  if (optind < argc)
    fail("unexpected '%s'; see 'everprof flags --help'", argv[optind]);
  if (wanted <= 0)
    fail(
        "give exactly one of --compile, --link, --nvcc, --rustc and --bazelrc");

  if (wanted == 'R' && recipe.folder)
    fail("rustc cannot build a folder into a program; leave out --dir, and set "
         "LLVM_PROFILE_FILE when it runs");

  struct installation installation = find_installation();
  recipe.build = llvm ? find_build(installation, llvm) : NULL;
  if (profile)
    recipe.mode = MODE_NONE;
  if (wanted == 'R' && recipe.mode != MODE_NONE) {
    if (recipe.counters == COUNTERS_HIT)
      fail("rustc cannot make hit counters; use bias or thread counters for "
           "Rust, and for any C or C++ in the same module");
    fit_to_rustc(&recipe, installation);
  }
  recipe.build = recipe.build ? recipe.build : installation.builds;
  recipe.profile = profile ? check_profile(recipe.build, profile) : NULL;
  recipe.target = parse_target(triple ? triple : recipe.build->target);
  check_recipe(&recipe);

  if (wanted == 'B')
    print_bazelrc(&recipe);
  else
    print_flags(wanted == 'C'   ? compile_flags(&recipe)
                : wanted == 'N' ? nvcc_flags(&recipe)
                : wanted == 'R' ? rustc_flags(&recipe)
                                : link_flags(&recipe));
  return 0;
}
