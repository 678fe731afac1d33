#include "options.h"

#include "../installation.h"
#include "../output.h"
#include "../scratch.h"
#include <stdlib.h>
#include <unistd.h>

static double read_percentage(const char *text) {
  char *end;
  double number = strtod(text, &end);
  if (end == text || (*end && strcmp(end, "%") != 0) ||
      !(number >= 0 && number <= 100))
    fail("--fail-under-lines cannot be '%s'; give a percentage from 0 to 100, "
         "such as 82.5",
         text);
  return number;
}

static void read_equivalence(struct paths *paths, const char *text) {
  const char *comma = strchr(text, ',');
  if (!comma)
    fail("--path-equivalence needs two folders with a comma between them");
  add_equivalence(paths, format("%.*s", (int)(comma - text), text), comma + 1);
}

/// The summary makes way for a file that goes to standard output.
static void share_standard_output(const struct report_options *options) {
  const char *outputs[] = {options->html, options->lcov, options->json,
                           options->profdata};
  for (size_t i = 0; i < LENGTH(outputs); ++i) {
    if (!outputs[i] || !is_standard_output(outputs[i]))
      continue;
    if (says_on_stderr)
      fail("only one output can go to standard output; name a file for the "
           "others");
    says_on_stderr = true;
  }
}

static const char *check_exists(const char *option, const char *path) {
  if (access(path, F_OK))
    fail("there is no '%s', which %s names", path, option);
  return path;
}

struct report_options read_report_options(int argc, char **argv,
                                          const char *usage,
                                          const char **folder) {
  static const struct option all[] = {
      {"dir", required_argument, NULL, 'd'},
      {"html", required_argument, NULL, 'H'},
      {"lcov", required_argument, NULL, 'l'},
      {"json", required_argument, NULL, 'j'},
      {"profdata", required_argument, NULL, 'p'},
      {"fail-under-lines", required_argument, NULL, 'f'},
      {"sources", required_argument, NULL, 's'},
      {"ignore", required_argument, NULL, 'i'},
      {"path-equivalence", required_argument, NULL, 'e'},
      {"search-path", required_argument, NULL, 'S'},
      {"object", required_argument, NULL, 'o'},
      {"llvm", required_argument, NULL, 'v'},
      {"help", no_argument, NULL, 'h'},
      {0},
  };
  struct report_options options = {.least_lines = -1};
  // What follows the name of a command is that command's.
  for (int option; (option = next_option(argc, argv, folder ? "+:h" : ":h",
                                         all + !folder, usage));) {
    if (!*optarg)
      fail("an option has an empty value; see 'everprof %s --help'", argv[0]);
    switch (option) {
    case 'H':
      options.html = optarg;
      break;
    case 'l':
      options.lcov = optarg;
      break;
    case 'j':
      options.json = optarg;
      break;
    case 'p':
      options.profdata = optarg;
      break;
    case 'f':
      options.least_lines = read_percentage(optarg);
      break;
    case 's':
      want_sources(&options.paths, optarg);
      break;
    case 'i':
      if (!ignore_sources(&options.paths, optarg))
        fail("--ignore cannot be '%s'; give an extended regular expression",
             optarg);
      break;
    case 'e':
      read_equivalence(&options.paths, optarg);
      break;
    case 'S':
      APPEND(options.search_path, check_exists("--search-path", optarg));
      break;
    case 'o':
      APPEND(options.objects, check_exists("--object", optarg));
      break;
    case 'v':
      options.llvm = optarg;
      break;
    default:
      if (folder)
        *folder = optarg;
    }
  }
  if (options.llvm)
    find_build(find_installation(), options.llvm);
  share_standard_output(&options);
  return options;
}
