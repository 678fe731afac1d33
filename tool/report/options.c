#include "options.h"

#include "../output.h"
#include "../scratch.h"

#include <stdlib.h>
#include <unistd.h>

static struct report_options chosen;
static const char *root, *ref, *config;
static bool has_no_config;

enum kind {
  OUTPUT,
  PATH,
  TEXT,
  FLAG,
  PERCENTAGE,
  // These can be repeated.
  SOURCES,
  IGNORE,
  EQUIVALENCE,
  BINARIES
};

enum {
  REPORTS = RUN | REPORT,
  ALL = RUN | REPORT | WHICH,
  NOT_IN_CONFIG = 8,
  /// Release 0.1.0 had it, so whatever was short for it then still is.
  FIRST_RELEASE = 16,
};

#define THRESHOLD(gate) PERCENTAGE, REPORTS, &chosen.thresholds.least[gate]

static const struct known_option {
  const char *name;
  enum kind kind;
  unsigned traits;
  void *target;
} known[] = {
    {"html", OUTPUT, REPORTS | FIRST_RELEASE, &chosen.html},
    {"lcov", OUTPUT, REPORTS | FIRST_RELEASE, &chosen.lcov},
    {"cobertura", OUTPUT, REPORTS, &chosen.cobertura},
    {"json", OUTPUT, REPORTS | FIRST_RELEASE, &chosen.json},
    {"markdown", OUTPUT, REPORTS, &chosen.markdown},
    {"save", OUTPUT, REPORTS, &chosen.save},
    {"profdata", OUTPUT, REPORTS | FIRST_RELEASE, &chosen.profdata},
    {"files", FLAG, REPORTS, &chosen.detail.has_files},
    {"uncovered", FLAG, REPORTS, &chosen.detail.has_missed_lines},
    {"diff", TEXT, ALL, &ref},
    {"fail-under-lines", PERCENTAGE, REPORTS | FIRST_RELEASE,
     &chosen.thresholds.least[LINES_GATE]},
    {"fail-under-functions", THRESHOLD(FUNCTIONS_GATE)},
    {"fail-under-branches", THRESHOLD(BRANCHES_GATE)},
    {"fail-under-mcdc", THRESHOLD(CONDITIONS_GATE)},
    {"fail-under-diff", THRESHOLD(PATCH_GATE)},
    {"fail-under-file-lines", THRESHOLD(FILE_GATE)},
    {"sources", SOURCES, ALL | FIRST_RELEASE, NULL},
    {"ignore", IGNORE, ALL | FIRST_RELEASE, NULL},
    {"path-equivalence", EQUIVALENCE, ALL | FIRST_RELEASE, NULL},
    {"search-path", BINARIES, ALL | FIRST_RELEASE, &chosen.search_path},
    {"object", BINARIES, ALL | FIRST_RELEASE, &chosen.objects},
    {"no-markers", FLAG, ALL, &chosen.paths.ignores_markers},
    {"root", PATH, ALL, &root},
    {"llvm", TEXT, ALL | FIRST_RELEASE, &chosen.llvm},
    {"dir", PATH, RUN | FIRST_RELEASE, &chosen.folder},
    {"test", TEXT, REPORTS | NOT_IN_CONFIG, &chosen.test},
    {"config", PATH, ALL | NOT_IN_CONFIG, &config},
    {"no-config", FLAG, ALL | NOT_IN_CONFIG, &has_no_config},
};

static const struct known_option *find_option(const char *name) {
  for (size_t i = 0; i < LENGTH(known); ++i)
    if (!strcmp(known[i].name, name))
      return &known[i];
  return NULL;
}

_Noreturn static void refuse(const struct setting *setting,
                             const char *remedy) {
  fail("%s cannot be '%s'; %s", setting->origin, setting->value, remedy);
}

static double read_percentage(const struct setting *setting) {
  char *end;
  double number = strtod(setting->value, &end);
  const char *rest = end + strspn(end, " ");
  if (end == setting->value || (*rest && strcmp(rest, "%") != 0) ||
      !(number >= 0 && number <= 100))
    refuse(setting, "give a percentage from 0 to 100, such as 82.5");
  return number;
}

static bool read_flag(const struct setting *setting) {
  static const char *const words[] = {"no",  "yes", "false", "true",
                                      "off", "on",  "0",     "1"};
  for (size_t i = 0; i < LENGTH(words); ++i)
    if (!g_ascii_strcasecmp(setting->value, words[i]))
      return i % 2;
  refuse(setting, "give yes or no");
}

/// A path in a file is relative to that file.
static const char *path_from(const struct setting *setting, const char *path) {
  return *path == '/' ? path : format("%s%s", setting->folder, path);
}

static void read_equivalence(const struct setting *setting) {
  char **pair = g_strsplit(setting->value, ",", 2);
  if (!pair[1])
    fail("%s needs two folders with a comma between them", setting->origin);
  add_equivalence(&chosen.paths, g_strchomp(pair[0]),
                  path_from(setting, g_strchug(pair[1])));
  g_strfreev(pair);
}

static const char *existing_path(const struct setting *setting) {
  const char *path = path_from(setting, setting->value);
  if (access(path, F_OK))
    fail("%s names '%s', and there is no such file or folder", setting->origin,
         path);
  return path;
}

static void apply(const struct known_option *option,
                  const struct setting *setting) {
  const char *value = setting->value;
  if (!*value)
    fail("%s has an empty value; give it one, or leave it out",
         setting->origin);
  switch (option->kind) {
  case OUTPUT:
  case PATH:
    *(const char **)option->target =
        strcmp(value, "-") != 0 ? path_from(setting, value) : value;
    break;
  case TEXT:
    *(const char **)option->target = value;
    break;
  case FLAG:
    *(bool *)option->target = read_flag(setting);
    break;
  case PERCENTAGE:
    *(double *)option->target = read_percentage(setting);
    break;
  case SOURCES:
    want_sources(&chosen.paths, path_from(setting, value));
    break;
  case IGNORE:
    if (!ignore_sources(&chosen.paths, value))
      refuse(setting, "give an extended regular expression");
    break;
  case EQUIVALENCE:
    read_equivalence(setting);
    break;
  case BINARIES:
    if (setting->line)
      APPEND(chosen.unchecked, *setting);
    else
      APPEND(*(strings *)option->target, existing_path(setting));
  }
  for (const char *it = value; option->target == &chosen.test && *it; ++it)
    if (g_ascii_iscntrl(*it))
      refuse(setting, "give a name with no line break or control character");
  if (option->target == &root && !is_folder(root))
    refuse(setting, "name a folder that exists");
  if (option->target == &chosen.llvm &&
      strspn(value, "0123456789") != strlen(value))
    refuse(setting, "give a major version, such as 19");
}

void check_binary_places(struct report_options *options) {
  for (size_t i = 0; i < options->unchecked.count; ++i) {
    const struct setting *it = &options->unchecked.items[i];
    strings *list = find_option(it->name)->target == &chosen.objects
                        ? &options->objects
                        : &options->search_path;
    APPEND(*list, existing_path(it));
  }
}

/// In place of a letter, getopt gives this plus an index into `known`.
enum { FIRST_NUMBER = 256 };

static bool was_short_for_one(const char *start) {
  size_t matches = starts_with("help", start);
  for (size_t i = 0; i < LENGTH(known); ++i)
    matches +=
        known[i].traits & FIRST_RELEASE && starts_with(known[i].name, start);
  return matches == 1;
}

static const struct option *options_for_getopt(enum command command) {
  LIST(struct option) list = {0};
  for (size_t i = 0; i < LENGTH(known); ++i) {
    const struct known_option *it = &known[i];
    struct option option = {
        it->name, it->kind == FLAG ? optional_argument : required_argument,
        NULL, FIRST_NUMBER + (int)i};
    if (!(it->traits & command))
      continue;
    APPEND(list, option);
    for (int size = 1; it->traits & FIRST_RELEASE && it->name[size]; ++size)
      if (was_short_for_one(option.name = format("%.*s", size, it->name)))
        APPEND(list, option);
  }
  APPEND(list, (struct option){"help", no_argument, NULL, 'h'});
  APPEND(list, (struct option){0});
  return list.items;
}

/// The command line outranks the file, option by option.
static void apply_config(const char *path, const bool *is_given,
                         enum command command) {
  uint32_t first_lines[LENGTH(known)] = {0};
  settings all = read_config(path);
  for (const struct setting *it = all.items; it < all.items + all.count; ++it) {
    const struct known_option *option = find_option(it->name);
    if (!option || option->traits & NOT_IN_CONFIG)
      fail("%s is not an option that this file can have; see 'everprof run "
           "--help'",
           it->origin);
    uint32_t *first = &first_lines[option - known];
    if (*first && option->kind < SOURCES)
      fail("%s is on line %u too; keep one of them", it->origin, *first);
    *first = it->line;
    // `report` and `which` look where `run` records.
    if (!is_given[option - known] &&
        (option->traits & command || option->target == &chosen.folder))
      apply(option, it);
  }
}

/// The summary makes way for a file that goes to standard output.
static void share_standard_output(void) {
  for (size_t i = 0; i < LENGTH(known); ++i) {
    const char *path =
        known[i].kind == OUTPUT ? *(const char **)known[i].target : NULL;
    if (!path || !is_standard_output(path))
      continue;
    if (says_on_stderr)
      fail("only one output can go to standard output; name a file for the "
           "others");
    says_on_stderr = true;
  }
}

bool asks_for_coverage(const struct report_options *options) {
  return options->html || options->lcov || options->json ||
         options->cobertura || options->markdown || options->save ||
         has_threshold(&options->thresholds);
}

struct report_options read_report_options(int argc, char **argv,
                                          const char *usage,
                                          enum command command) {
  for (enum gate it = 0; it < GATES; ++it)
    chosen.thresholds.least[it] = NO_THRESHOLD;
  const struct option *options = options_for_getopt(command);
  bool is_given[LENGTH(known)] = {0};
  // What follows the name of a command is that command's.
  for (int number;
       (number = next_option(argc, argv, command == RUN ? "+:h" : ":h", options,
                             usage));) {
    const struct known_option *option = &known[number - FIRST_NUMBER];
    is_given[number - FIRST_NUMBER] = true;
    apply(option,
          &(struct setting){option->name, optarg ? optarg : "yes",
                            format("--%s", option->name), .folder = ""});
  }
  bool needs_patch = chosen.thresholds.least[PATCH_GATE] >= 0;
  chosen.is_report_asked_for = asks_for_result(&chosen) || ref ||
                               chosen.detail.has_files ||
                               chosen.detail.has_missed_lines;
  const char *outer = getenv(RUN_VARIABLE);
  if (command == RUN && chosen.test && !chosen.folder && outer && *outer) {
    chosen.folder = outer;
    is_given[find_option("dir") - known] = true;
  }
  if (!config)
    config = find_upwards(CONFIG_NAME);
  if (config && !has_no_config)
    apply_config(shortened(config), is_given, command);

  set_root(&chosen.paths, root);
  if (command == RUN && chosen.test && !chosen.is_report_asked_for)
    return chosen;
  if (ref)
    chosen.base = find_base(chosen.paths.root, ref);
  else if (needs_patch)
    fail("--fail-under-diff needs a patch; add --diff REF");
  if (chosen.llvm)
    find_build(find_installation(), chosen.llvm);
  share_standard_output();
  return chosen;
}
