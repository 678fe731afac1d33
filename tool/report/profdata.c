#include "profdata.h"

#include "binary/open_binary.h"
#include "format/llvm_versions.h"
#include "profile/text_format.h"
#include "profile/whole_profiles.h"
#include "support/scratch.h"
#include "support/subprocess.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <unistd.h>

/// Profiles that one run of llvm-profdata can merge.
struct batch {
  uint64_t version;
  /// The one module that they are of, or null.
  const struct module *correlated;
  strings links, paths; ///< What llvm-profdata is given, and the user's names.
};

struct batches {
  EP_LIST(struct batch) list;
  /// If this is set, all other modules are passed over.
  const struct module *only;
};

/// Returns its index, or NOT_FOUND if the module is not to be merged.
static size_t batch_for(const struct evidence *evidence,
                        struct batches *batches, const struct module *module) {
  if (module->index >=
          evidence->recordings.of_modules.count || // It has only just started.
      evidence->binaries.of_modules[module->index].is_outdated ||
      is_pgo(module) == is_coverage(evidence) ||
      (batches->only && batches->only != module))
    return NOT_FOUND;
  const struct module *correlated = module->is_correlated ? module : NULL;
  for (size_t i = 0; i < batches->list.count; ++i)
    if (batches->list.items[i].version == module->version &&
        batches->list.items[i].correlated == correlated)
      return i;
  EP_APPEND(batches->list, (struct batch){.version = module->version,
                                          .correlated = correlated});
  return batches->list.count - 1;
}

static void add_to_batch(struct batch *batch, const char *link,
                         const char *path) {
  EP_APPEND(batch->links, link);
  EP_APPEND(batch->paths, path);
}

/// Each run of profiles for one batch becomes one copy.
static void add_copies(struct evidence *evidence, struct batches *batches,
                       const char *path) {
  static struct reader reader;
  struct whole_profiles reading;
  if (read_profiles(path, &reader, &reading)) {
    leave_out("cannot read '%s': %s; it is left out", path, reader.error);
    return;
  }
  struct output_file copy = {0};
  uint64_t size = 0;
  for (size_t i = 0, previous = NOT_FOUND; i < reading.whole.count; ++i) {
    const struct chunk *chunk = &reading.whole.items[i];
    struct modules *modules = &evidence->recordings.modules;
    size_t index = batch_for(
        evidence, batches, module_of(modules, &reader, &chunk->profile, path));
    if (index == NOT_FOUND)
      continue;
    if (index != previous) {
      if (copy.stream)
        commit_output(&copy);
      copy = create_output(scratch_path());
      size = 0;
      add_to_batch(&batches->list.items[index], copy.path, path);
    }
    copy_chunk(&reader, chunk, copy.stream, &size);
    previous = index;
  }
  if (copy.stream)
    commit_output(&copy);
  close_reader(&reader);
  free(reading.whole.items);
}

static void sort_into_batches(struct evidence *evidence,
                              struct batches *batches) {
  for (size_t i = 0; i < evidence->recordings.files.count; ++i) {
    show_progress("Preparing to merge", i, evidence->recordings.files.count);
    const struct profile_file *input = &evidence->recordings.files.items[i];
    size_t first = NOT_FOUND;
    bool is_one_batch = true;
    for (size_t j = 0; j < input->modules.count; ++j) {
      size_t index = batch_for(
          evidence, batches,
          evidence->recordings.modules.list.items[input->modules.items[j]]);
      first = j ? first : index;
      is_one_batch &= index == first;
    }
    if (!is_one_batch || (first != NOT_FOUND && !input->is_plain))
      add_copies(evidence, batches, input->path);
    else if (first != NOT_FOUND)
      add_to_batch(&batches->list.items[first], scratch_link(input->path),
                   input->path);
  }
}

/// Folded counts have no names, so those come from the binary.
static void add_folded(struct evidence *evidence, struct batches *batches,
                       const struct module *module) {
  const struct recording *recording =
      &evidence->recordings.of_modules.items[module->index];
  const char *path = evidence->binaries.of_modules[module->index].path;
  if (!recording->folded.functions.count || !path)
    return;
  struct binary binary = {0};
  const char *fault = open_binary(path, &binary);
  struct output_file file = create_output(scratch_path());
  size_t lost =
      write_text_profile(file.stream, &recording->folded, &binary.map);
  commit_output(&file);
  close_binary(&binary);
  if (fault || lost)
    leave_out("--profdata lacks %zu function%s whose name cannot be had from "
              "'%s'; record without --test",
              lost, plural(lost), path);
  size_t index = batch_for(evidence, batches, module);
  if (index != NOT_FOUND)
    add_to_batch(&batches->list.items[index], file.path, module->first_profile);
}

/// The oldest LLVM that knows all the flags in a version.
static unsigned first_llvm_for(uint64_t version) {
  const uint64_t loop_entries = UINT64_C(1) << 55;
  return version & loop_entries ? 20 : version & EP_KIND_TEMPORAL ? 17 : 0;
}

/// A clang reads indexed profiles of older LLVMs, but not of newer. So this
/// takes the oldest llvm-profdata that can read the batch. Returns null if
/// there is none.
static const char *find_profdata(const struct evidence *evidence,
                                 uint64_t version, unsigned *llvm) {
  struct installation installation = find_installation();
  const struct build *chosen =
      evidence->request->llvm
          ? find_build(installation, evidence->request->llvm)
          : NULL;
  for (*llvm = first_llvm_for(version); *llvm <= EP_NEWEST_KNOWN_LLVM;
       ++*llvm) {
    struct build build = {.llvm = *llvm, .raw_version = raw_version_of(*llvm)};
    for (size_t i = 0; i < installation.count; ++i)
      if (installation.builds[i].llvm == *llvm)
        build = installation.builds[i];
    const char *folder = build.raw_version == ep_raw_version(version) &&
                                 (!chosen || chosen->llvm == *llvm)
                             ? find_llvm_tool(&build, "llvm-profdata")
                             : NULL;
    if (folder)
      return g_strdup_printf("%s/llvm-profdata", folder);
  }
  return NULL;
}

static const char *write_list(strings paths) {
  struct output_file list = create_output(scratch_path());
  for (size_t i = 0; i < paths.count; ++i)
    fprintf(list.stream, "%s\n", paths.items[i]);
  commit_output(&list);
  return list.path;
}

static int by_number(const void *left, const void *right) {
  return strverscmp(base_name(*(const char *const *)left),
                    base_name(*(const char *const *)right));
}

/// Repeats each "warning: LINK: ..." under the file's own name.
static void pass_on(const struct batch *batch, char *errors) {
  for (char *line; (line = strsep(&errors, "\n"));) {
    char *link = strstr(line, ": /"),
         *message = link ? strstr(link + 1, ": ") : NULL;
    const char *wanted =
        message ? g_strdup_printf("%.*s", (int)(message - link - 2), link + 2)
                : "";
    const char **found = bsearch(&wanted, batch->links.items,
                                 batch->links.count, sizeof wanted, by_number);
    if (found)
      leave_out("%s: llvm-profdata says%s",
                batch->paths.items[found - batch->links.items], message);
    else if (*line)
      warn("llvm-profdata: %s", line);
  }
}

/// Returns the merged profile, or null after a message.
static const char *merge(struct evidence *evidence, const char *tool,
                         const struct batch *batch, const char *form) {
  const char *correlation = NULL;
  if (batch->correlated) {
    const char *binary =
        evidence->binaries.of_modules[batch->correlated->index].path;
    if (!binary)
      return NULL;
    correlation = g_strdup_printf("--%s=%s",
                                  batch->version & EP_KIND_DEBUG_CORRELATED
                                      ? "debug-info"
                                      : "binary-file",
                                  binary);
  }
  show_progress("Merging", 0, 0);
  const char *merged = scratch_path();
  const char *argv[] = {
      tool,
      "merge",
      "--failure-mode=all",
      g_strdup_printf("--input-files=%s", write_list(batch->links)),
      form,
      "-o",
      merged,
      correlation,
      NULL};
  char *errors;
  bool succeeded = execute(argv, STDIN_FILENO, STDERR_FILENO, &errors);
  pass_on(batch, errors);
  is_incomplete |= !succeeded;
  return succeeded ? merged : NULL;
}

/// Like find_profdata, with a message if there is none.
static const char *tool_for(struct evidence *evidence,
                            const struct batch *batch, unsigned *llvm) {
  if (!batch->paths.count)
    return NULL;
  const char *tool = find_profdata(evidence, batch->version, llvm);
  const char *first = batch->paths.items[0];
  if (!tool)
    leave_out("no llvm-profdata %s reads raw version %u, so the profiles in %s "
              "are not merged; install the one that goes with their clang",
              evidence->request->llvm ? "of that LLVM" : "here",
              ep_raw_version(batch->version),
              batch->paths.count > 1
                  ? g_strdup_printf("'%s' and %zu more", first,
                                    batch->paths.count - 1)
                  : g_strdup_printf("'%s'", first));
  return tool;
}

const char *correlate(struct evidence *evidence, const struct module *module) {
  struct batches batches = {.only = module};
  sort_into_batches(evidence, &batches);
  const struct batch *batch = batches.list.items;
  const char *tool = batch ? tool_for(evidence, batch, &(unsigned){0}) : NULL;
  return tool ? merge(evidence, tool, batch, "--text") : NULL;
}

bool write_profdata(struct evidence *evidence) {
  struct batches batches = {0};
  sort_into_batches(evidence, &batches);
  for (size_t i = 0; i < evidence->recordings.of_modules.count; ++i)
    add_folded(evidence, &batches, evidence->recordings.modules.list.items[i]);
  struct batch results = {0};
  const char *newest_tool = NULL;
  unsigned newest = 0;
  for (size_t i = 0; i < batches.list.count; ++i) {
    const struct batch *batch = &batches.list.items[i];
    unsigned llvm = 0;
    const char *tool = tool_for(evidence, batch, &llvm),
               *merged = tool ? merge(evidence, tool, batch, "--binary") : NULL;
    if (!merged)
      continue;
    add_to_batch(&results, merged, batch->paths.items[0]);
    if (llvm > newest) {
      newest = llvm;
      newest_tool = tool;
    }
  }
  const char *merged = results.links.count > 1
                           ? merge(evidence, newest_tool, &results, "--binary")
                       : results.links.count ? results.links.items[0]
                                             : NULL;
  if (merged)
    copy_to_output(merged, evidence->request->profdata);
  free(results.links.items);
  free(results.paths.items);
  free(batches.list.items);
  return merged;
}
