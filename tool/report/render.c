// Has llvm-cov sum up each module and the whole, and write the reports.

#include "report.h"

#include "../output.h"
#include "../scratch.h"
#include "../subprocess.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum measure { LINES, FUNCTIONS, BRANCHES, MEASURES };

struct summary {
  uint64_t found[MEASURES], hit[MEASURES];
  strings sources;
};

/// A response file has no limit on its size.
static void put_argument(FILE *file, const char *option, const char *value) {
  fprintf(file, "%s%s\n", option, escape(value, " \t\r\n\"'\\"));
}

/// The command line of llvm-cov. The list of `options` ends in a null.
static const char **llvm_cov(const struct report *report, const char *verb,
                             const char *const *options, strings binaries,
                             strings sources) {
  struct output_file file = create_output(scratch_path());
  for (; *options; ++options)
    put_argument(file.stream, "", *options);
  put_argument(file.stream, "-instr-profile=", report->merged);
  if (report->options.path_equivalence)
    put_argument(file.stream,
                 "-path-equivalence=", report->options.path_equivalence);
  for (size_t i = 0; i < report->options.ignored.count; ++i)
    put_argument(file.stream,
                 "-ignore-filename-regex=", report->options.ignored.items[i]);
  for (size_t i = 0; i < binaries.count; ++i)
    put_argument(file.stream, i ? "-object=" : "", absolute(binaries.items[i]));
  for (size_t i = 0; i < sources.count; ++i)
    put_argument(file.stream, "", sources.items[i]);
  commit_output(&file);

  static const char *argv[4];
  argv[0] = format("%s/llvm-cov", report->tools);
  argv[1] = verb;
  argv[2] = format("@%s", file.path);
  return argv;
}

static void pass_on_messages(char *errors) {
  // When it writes HTML, it colours them too.
  char *kept = errors;
  for (const char *it = errors; it && (*kept = *it); ++it)
    if (starts_with(it, "\033[") &&
        it[2 + strspn(it + 2, "0123456789;")] == 'm')
      it = strchr(it, 'm');
    else
      ++kept;
  for (char *line; (line = strsep(&errors, "\n"));)
    if (*line)
      warn("llvm-cov: %s", line);
}

/// Where a source file is now.
static const char *moved(const struct report *report, const char *path) {
  const char *from = report->options.path_equivalence,
             *to = from ? strchr(from, ',') : NULL;
  if (!to || strncmp(path, from, (size_t)(to - from)) != 0)
    return absolute(path);
  const char *rest = path + (to - from);
  return absolute(format("%s/%s", to + 1, rest + (*rest == '/')));
}

static bool lies_in(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return !strncmp(path, folder, length) &&
         (!path[length] || path[length] == '/' || folder[length - 1] == '/');
}

/// llvm-cov takes a filter that matches nothing for no filter, so this is ours.
static bool is_wanted(const struct report *report, const char *source) {
  char real[PATH_MAX], real_folder[PATH_MAX];
  const strings *folders = &report->options.sources;
  for (size_t i = 0; i < folders->count; ++i)
    if (lies_in(source, folders->items[i]) ||
        (realpath(source, real) && realpath(folders->items[i], real_folder) &&
         lies_in(real, real_folder)))
      return true;
  return !folders->count;
}

static bool summarise(const struct report *report, strings binaries,
                      struct summary *summary, char **errors) {
  static const char *const found_keys[] = {"LF:", "FNF:", "BRF:"},
                           *const hit_keys[] = {"LH:", "FNH:", "BRH:"};
  const char *options[] = {"-format=lcov", "-summary-only", NULL};
  char *text = capture(
           llvm_cov(report, "export", options, binaries, (strings){0}), errors),
       *rest = text;
  bool wanted = false;
  for (const char *line; (line = strsep(&rest, "\n"));) {
    if (starts_with(line, "SF:") &&
        (wanted = is_wanted(report, moved(report, line + 3))))
      APPEND(summary->sources, line + 3);
    for (enum measure it = 0; wanted && it < MEASURES; ++it)
      if (starts_with(line, found_keys[it]))
        summary->found[it] += strtoull(line + strlen(found_keys[it]), NULL, 10);
      else if (starts_with(line, hit_keys[it]))
        summary->hit[it] += strtoull(line + strlen(hit_keys[it]), NULL, 10);
  }
  return text;
}

/// Nothing short of all is 100%.
static const char *percentage(const struct summary *summary, enum measure it) {
  uint64_t hit = summary->hit[it], found = summary->found[it];
  if (!found)
    return "-";
  uint64_t share =
      ep_min((hit * 10000 + found / 2) / found, hit < found ? 9999 : 10000);
  return format("%" PRIu64 ".%02" PRIu64 "%%", share / 100, share % 100);
}

static void show_row(const struct summary *summary, const char *name) {
  const char *cells[MEASURES];
  for (enum measure it = 0; it < MEASURES; ++it)
    cells[it] = format(
        "%7s %-15s", percentage(summary, it),
        format("%" PRIu64 "/%" PRIu64, summary->hit[it], summary->found[it]));
  say("%s %s %s %s", cells[LINES], cells[FUNCTIONS], cells[BRANCHES], name);
}

static int by_path(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/// Shows a row for each binary, and returns those that llvm-cov can read.
static strings show_modules(struct report *report) {
  strings all = {0}, usable = {0};
  for (size_t i = 0; i < report->modules.list.count; ++i)
    if (report->binaries[i] &&
        !(report->modules.list.items[i]->version & EP_KIND_IR))
      APPEND(all, report->binaries[i]);
  for (size_t i = 0; i < report->options.objects.count; ++i)
    APPEND(all, report->options.objects.items[i]);
  drop_repeated_files(&all);
  if (all.count)
    qsort(all.items, all.count, sizeof *all.items, by_path);

  const char *here = absolute("");
  for (size_t i = 0; i < all.count; ++i) {
    show_progress("Summing up modules", i, all.count);
    const char *path = all.items[i];
    struct summary summary = {0};
    char *errors;
    if (!summarise(report, (strings){&path, 1}, &summary, &errors)) {
      LEAVE_OUT(report, "'%s' is left out, since llvm-cov says: %.*s", path,
                (int)strcspn(errors, "\n"), errors);
      continue;
    }
    if (!usable.count)
      say("%-23s %-23s %-23s %s", "  Lines", "  Functions", "  Branches",
          "Module");
    show_row(&summary, starts_with(path, here) ? path + strlen(here) : path);
    APPEND(usable, path);
    free(summary.sources.items);
  }
  free(all.items);
  return usable;
}

static void run_llvm_cov(struct report *report, const char **argv, int output,
                         const char *what) {
  char *errors;
  show_progress("Writing reports", 0, 0);
  bool succeeded = execute(argv, output, &errors);
  // It succeeds though it cannot read a source.
  if (!succeeded || strstr(errors, "error:")) {
    report->is_incomplete = true;
    pass_on_messages(errors);
  }
  if (!succeeded)
    fail("llvm-cov could not write '%s'", what);
}

static void export_as(struct report *report, const char *path,
                      const char *option, strings binaries, strings sources) {
  if (!path)
    return;
  const char **argv = llvm_cov(report, "export", (const char *[]){option, NULL},
                               binaries, sources);
  struct output_file file = create_output(path);
  run_llvm_cov(report, argv, fileno(file.stream), path);
  commit_output(&file);
}

static void write_reports(struct report *report, strings binaries,
                          strings sources) {
  const struct report_options *wanted = &report->options;
  export_as(report, wanted->lcov, "-format=lcov", binaries, sources);
  export_as(report, wanted->json, "-format=text", binaries, sources);
  if (!wanted->html)
    return;
  make_folders(wanted->html);
  const char *demangler = format("%s/llvm-cxxfilt", report->tools);
  const char *options[] = {
      "-format=html", "-show-branches=count",
      format("-output-dir=%s", wanted->html),
      access(demangler, X_OK) ? NULL : format("-Xdemangler=%s", demangler),
      NULL};
  run_llvm_cov(report, llvm_cov(report, "show", options, binaries, sources),
               STDERR_FILENO, wanted->html);
  say("The HTML report is %s/index.html", wanted->html);
}

int render(struct report *report) {
  strings binaries = show_modules(report);
  struct summary total = {0};
  char *errors = NULL;
  bool summed = binaries.count && summarise(report, binaries, &total, &errors);
  pass_on_messages(errors);
  if (!total.sources.count) {
    warn(summed
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }
  show_row(&total, "TOTAL");
  write_reports(report, binaries,
                report->options.sources.count ? total.sources : (strings){0});

  double least = report->options.least_lines;
  // The margin is for a threshold such as 33.3, which no double is exactly.
  if (100.0 * (double)total.hit[LINES] >=
      least * (double)total.found[LINES] - 1e-6)
    return 0;
  warn("%" PRIu64 " of %" PRIu64
       " lines are covered, and %s is under the %g%% of --fail-under-lines",
       total.hit[LINES], total.found[LINES], percentage(&total, LINES), least);
  return EXIT_FINDINGS;
}
