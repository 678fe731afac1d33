// Has llvm-profdata merge each batch, and then the results. It reads raw
// profiles of only its own version, but indexed ones of any older.

#include "report.h"

#include "../output.h"
#include "../scratch.h"
#include "../subprocess.h"

#include <stdlib.h>
#include <unistd.h>

enum { NEWEST_LLVM = 23, OLDEST_LLVM = 14 };

/// The folder of an LLVM for the batch; one that everprof is for, if possible.
static const char *find_tools(const struct report *report,
                              const struct batch *batch, unsigned *llvm) {
  unsigned raw = ep_raw_version(batch->version);
  const struct build *chosen =
      report->options.llvm
          ? find_build(report->installation, report->options.llvm)
          : NULL;
  const char *folder = NULL;
  for (size_t i = 0; i < report->installation.count && !folder; ++i) {
    const struct build *build = &report->installation.builds[i];
    *llvm = build->llvm;
    if (build->raw_version == raw && (!chosen || chosen == build))
      folder = find_llvm_tool(build, "llvm-profdata");
  }
  for (unsigned other = NEWEST_LLVM; !chosen && !folder && other >= OLDEST_LLVM;
       *llvm = other--)
    if (raw_version_of(other) == raw)
      folder = find_llvm_tool(&(struct build){.llvm = other}, "llvm-profdata");
  return folder;
}

static const char *write_list(strings paths) {
  struct output_file list = create_output(scratch_path());
  for (size_t i = 0; i < paths.count; ++i)
    fprintf(list.stream, "%s\n", paths.items[i]);
  commit_output(&list);
  return list.path;
}

static int by_number(const void *left, const void *right) {
  return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/// Repeats each "warning: LINK: ..." under the file's own name.
static void pass_on(struct report *report, const struct batch *batch,
                    char *errors) {
  for (char *line; (line = strsep(&errors, "\n"));) {
    char *link = strstr(line, ": /"),
         *message = link ? strstr(link + 1, ": ") : NULL;
    const char *wanted =
        message ? format("%.*s", (int)(message - link - 2), link + 2) : "";
    const char **found = bsearch(&wanted, batch->links.items,
                                 batch->links.count, sizeof wanted, by_number);
    if (found)
      LEAVE_OUT(report, "%s: llvm-profdata says%s",
                batch->paths.items[found - batch->links.items], message);
    else if (*line)
      warn("llvm-profdata: %s", line);
  }
}

/// Returns the indexed profile, or null.
static const char *merge(struct report *report, const char *tools,
                         const struct batch *batch, const char *extra) {
  show_progress("Merging", 0, 0);
  const char *merged = scratch_path();
  const char *argv[] = {format("%s/llvm-profdata", tools),
                        "merge",
                        "--failure-mode=all",
                        format("--input-files=%s", write_list(batch->links)),
                        "-o",
                        merged,
                        extra,
                        NULL};
  char *errors;
  bool succeeded = execute(argv, STDERR_FILENO, &errors);
  pass_on(report, batch, errors);
  report->is_incomplete |= !succeeded;
  return succeeded ? merged : NULL;
}

static const char *merge_batch(struct report *report, const struct batch *batch,
                               unsigned *newest) {
  const char *first = batch->paths.items[0];
  const char *files =
      batch->paths.count > 1
          ? format("'%s' and %zu more", first, batch->paths.count - 1)
          : format("'%s'", first);
  if (report->is_coverage && batch->version & EP_KIND_IR) {
    LEAVE_OUT(report,
              "the PGO profiles in %s cannot be merged with coverage, and are "
              "left out; keep the two apart",
              files);
    return NULL;
  }
  unsigned llvm = 0;
  const char *tools = find_tools(report, batch, &llvm), *correlation = NULL;
  if (!tools) {
    LEAVE_OUT(report,
              "no llvm-profdata %s reads raw version %u, so the profiles in %s "
              "are left out; install the one that goes with their clang",
              report->options.llvm ? "of that LLVM" : "here",
              ep_raw_version(batch->version), files);
    return NULL;
  }
  if (batch->correlated) {
    const char *binary = report->binaries[batch->correlated->index];
    if (!binary)
      return NULL;
    correlation =
        format("--%s=%s",
               batch->version & EP_KIND_DEBUG_CORRELATED ? "debug-info"
                                                         : "binary-file",
               binary);
  }
  if (llvm > *newest) {
    *newest = llvm;
    report->tools = tools;
  }
  return merge(report, tools, batch, correlation);
}

bool merge_profiles(struct report *report) {
  struct batch results = {0};
  unsigned newest = 0;
  for (size_t i = 0; i < report->batches.count; ++i) {
    const struct batch *batch = &report->batches.items[i];
    const char *merged = merge_batch(report, batch, &newest);
    if (merged) {
      APPEND(results.links, merged);
      APPEND(results.paths, batch->paths.items[0]);
    }
  }
  if (results.links.count)
    report->merged = results.links.count == 1
                         ? results.links.items[0]
                         : merge(report, report->tools, &results, NULL);
  free(results.links.items);
  free(results.paths.items);
  return report->merged;
}
