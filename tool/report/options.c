#include "report.h"

#include <regex.h>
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

/// llvm-cov would quietly take a bad one to match nothing.
static const char *check_regex(const char *text) {
  regex_t regex;
  if (!*text || regcomp(&regex, text, REG_EXTENDED | REG_NOSUB))
    fail("--ignore cannot be '%s'; give an extended regular expression", text);
  regfree(&regex);
  return text;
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
      APPEND(options.sources, optarg);
      break;
    case 'i':
      APPEND(options.ignored, check_regex(optarg));
      break;
    case 'e':
      if (!strchr(optarg, ','))
        fail("--path-equivalence needs two folders with a comma between them");
      options.path_equivalence = optarg;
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
  return options;
}
