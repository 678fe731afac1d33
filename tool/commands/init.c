// everprof init: writes an everprof.ini that suits a checkout and its build.

#include "commands.h"

#include "config.h"
#include "report/build_model.h"
#include "report/candidates.h"
#include "support/scratch.h"
#include "support/terminal.h"

#include <inttypes.h>
#include <unistd.h>

static const struct usage usage = {
    .arguments = "[BUILD_FOLDER]",
    .summary = "Writes a commented " CONFIG_NAME
               " at the top of the checkout. It leaves\n"
               "out tests, vendored and generated code, and counts the "
               "libraries that no\n"
               "test loads. Build for coverage first. The default is the "
               "checkout's only\n"
               "build folder.",
    .examples = "  everprof init cov"};

enum kind { GENERATED, VENDORED, TESTS, KINDS };

static const struct {
  const char *heading, *folders, *files;
} kinds[KINDS] = {
    [GENERATED] = {"Generated code", "generated|gen|_deps|CMakeFiles",
                   "(\\.pb|\\.pb-c|[._]generated)\\.\\w+$"},
    [VENDORED] =
        {"Other people's code",
         "(third|3rd)[-_]?party|vendor(ed)?|extern(als?)?|deps|subprojects",
         "(?!)"},
    [TESTS] = {"Tests, benchmarks and examples",
               "(unit_?)?tests?|testing|testsuite|bench(marks?)?|examples?|"
               "samples?|fuzz(ing|ers?)?",
               "([-_.](unit)?tests?|[a-z]Tests?|[-_]bench(mark)?|[-_]fuzz(er)?)"
               "\\.\\w+$"}};

struct rule {
  enum kind kind;
  const char *pattern;
  size_t files;
  uint64_t lines;
};

typedef EP_LIST(struct rule) rules;

#define REGEX_SPECIALS "$()*+.?[\\]^{|}"

/// Returns the part that matches, or null.
static char *find(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0)
                                               : NULL;
}

/// A pattern is anchored, so that it cannot match the folders above the root.
static struct rule rule_for_folder(const char *root, const char *folder) {
  struct rule rule = {KINDS, .pattern = g_strdup_printf(
                                 "^%s/", escape(folder, REGEX_SPECIALS))};
  g_autofree char *path = g_build_filename(root, folder, NULL);
  g_autofree char *checkout = g_build_filename(path, ".git", NULL);
  bool is_built = is_build_folder(path);
  if (is_built || !access(checkout, F_OK)) {
    rule.kind = is_built ? GENERATED : VENDORED;
    return rule;
  }
  const char *last = base_name(folder);
  for (rule.kind = 0; rule.kind < KINDS; ++rule.kind) {
    g_autofree char *whole =
        g_strdup_printf("(?i)^(%s)$", kinds[rule.kind].folders);
    if (find(whole, last))
      break;
  }
  if (last != folder)
    rule.pattern =
        g_strdup_printf("^([^/]+/)+%s/", escape(last, REGEX_SPECIALS));
  return rule;
}

/// Its kind is KINDS if the source is to be in reports.
static struct rule rule_for(const char *root, const char *build,
                            const char *name) {
  if (*build && lies_in(name, build))
    return (struct rule){GENERATED, .pattern = g_strdup_printf(
                                        "^%s/", escape(build, REGEX_SPECIALS))};
  for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
    g_autofree char *folder = g_strndup(name, (size_t)(slash - name));
    struct rule rule = rule_for_folder(root, folder);
    if (rule.kind < KINDS)
      return rule;
  }
  for (enum kind kind = 0; kind < KINDS; ++kind) {
    const char *ending = find(kinds[kind].files, name);
    if (ending)
      return (struct rule){
          kind, .pattern = g_strconcat(
                    escape(ending + g_ascii_isalpha(*ending), REGEX_SPECIALS),
                    "$", NULL)};
  }
  const char *start =
      find("^test(?:[-_.]|util|harness|helper)", base_name(name));
  return (struct rule){
      start ? TESTS : KINDS,
      .pattern = start ? g_strdup_printf("(^|/)%s[^/]*$",
                                         escape(start, REGEX_SPECIALS))
                       : NULL};
}

static void count(rules *all, struct rule rule, const struct source *source) {
  size_t i = 0;
  while (i < all->count && strcmp(all->items[i].pattern, rule.pattern) != 0)
    ++i;
  if (i == all->count)
    EP_APPEND(*all, rule);
  ++all->items[i].files;
  all->items[i].lines += source->totals.of[LINES].found;
}

static void put_setting(FILE *to, const char *key, const char *value) {
  if (strpbrk(value, "\r\n") || !g_utf8_validate(value, -1, NULL))
    fail("'%s' cannot be written in " CONFIG_NAME "; rename it", value);
  fprintf(to, strpbrk(value, " #;'\"") ? "%s = \"%s\"\n" : "%s = %s\n", key,
          value);
}

static void write_config(const char *path, const char *build, rules all) {
  struct output_file file = create_output(path);
  FILE *to = file.stream;
  fputs("# Options for 'everprof run' and 'everprof report'. Paths start from "
        "here.\n\n"
        "# Only this checkout's code counts.\nsources = .\n\n"
        "# Libraries and programs that no test loads count too, as not "
        "covered.\n",
        to);
  put_setting(to, "object", *build ? build : ".");
  for (enum kind kind = 0; kind < KINDS; ++kind)
    EP_FOR_EACH (it, all) {
      if (it->kind != kind)
        continue;
      fprintf(to, "\n# %s: %" PRIu64 " line%s in %zu file%s.\n",
              kinds[kind].heading, it->lines, plural(it->lines), it->files,
              plural(it->files));
      put_setting(to, "ignore", it->pattern);
    }
  fputs("\n# Thresholds, for the total, for a folder, and for the lines that "
        "--diff finds.\n"
        "# fail-under-lines = 80\n# fail-under-lines = src/core=90\n# "
        "fail-under-diff = 90\n",
        to);
  commit_output(&file);
}

static const char *find_build_folder(const char *root) {
  g_autoptr(GDir) folder = g_dir_open(root, 0, NULL);
  strings found = {0};
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    const char *path = g_build_filename(root, name, NULL);
    if (is_build_folder(path))
      EP_APPEND(found, path);
  }
  if (found.count != 1)
    fail("'%s' has %s build folder; name the one that is built for coverage",
         root, found.count ? "more than one" : "no");
  return *found.items;
}

int init_command(char **argv) {
  strings arguments =
      parse_options(argv, &usage, &(struct option){0}).arguments;
  if (arguments.count > 1)
    fail("name one build folder; see 'everprof init --help'");
  static struct request request = {.paths.rules.is_quiet = true};
  set_root(&request.paths, NULL);
  const char *root = request.paths.root,
             *path = g_build_filename(root, CONFIG_NAME, NULL);
  if (!access(path, F_OK))
    fail("'%s' is there already; remove it to start afresh", shortened(path));
  const char *folder =
      arguments.count ? *arguments.items : find_build_folder(root);
  EP_APPEND(request.objects, (struct binary_place){folder, "init", false});
  struct evidence evidence = {.request = &request};
  evidence.binaries = locate_binaries(&request, &evidence.recordings);
  const struct model *model = build_model(&evidence, (struct model){0}, NULL);
  if (!model->sources.count && is_incomplete)
    return EXIT_USAGE;
  if (!model->sources.count)
    fail("'%s' has no code that is built for coverage; build that first",
         folder);

  const char *build = name_from_root(&request.paths, folder);
  rules all = {0};
  struct rule kept = {0};
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (*it->file->name == '/')
      continue;
    struct rule rule = rule_for(root, build, it->file->name);
    if (rule.kind < KINDS)
      count(&all, rule, it);
    kept.files += rule.kind == KINDS;
    kept.lines += rule.kind == KINDS ? it->totals.of[LINES].found : 0;
  }
  write_config(path, build, all);
  say("%s counts %" PRIu64 " of the build's %" PRIu64
      " lines, in %zu file%s. It says "
      "what it leaves out; check that, and commit it.",
      shortened(path), kept.lines, model->totals.of[LINES].found, kept.files,
      plural(kept.files));
  return 0;
}
