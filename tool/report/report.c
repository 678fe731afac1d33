#include "report.h"

#include "build_model.h"
#include "model/unbuilt.h"
#include "patch/baseline.h"
#include "patch/patch.h"
#include "profdata.h"
#include "stops.h"
#include "support/terminal.h"
#include "warnings.h"

#include <unistd.h>

static int finish_pgo(const struct evidence *evidence) {
  const struct request *request = evidence->request;
  size_t modules = evidence->recordings.modules.list.count,
         files = evidence->recordings.files.count;
  say("PGO profiles of %zu module%s, in %zu file%s; %s", modules,
      plural(modules), files, plural(files),
      request->profdata ? g_strdup_printf("merged into %s", request->profdata)
                        : "--profdata merges them for clang");
  if (!asks_for_coverage(request))
    return 0;
  warn("PGO profiles have no line coverage; build with --mode coverage for "
       "that");
  return EXIT_USAGE;
}

/// What has been read from binaries is a new recording.
static strings list_parts(const struct evidence *evidence) {
  strings parts = {0};
  if (has_binaries(evidence))
    EP_APPEND(parts, g_uuid_string_random());
  for (size_t i = 0; i < evidence->shards.count; ++i) {
    strings more = evidence->shards.items[i]->parts;
    for (size_t j = 0; j < more.count; ++j)
      EP_APPEND(parts, more.items[j]);
  }
  return parts;
}

/// This reads the profiles again. Whatever is wrong with them has been said.
static struct stops stops_for_pages(const struct evidence *evidence) {
  struct request *request = evidence->request;
  if (!evidence->has_open_calls)
    return (struct stops){0};
  const char *test = g_steal_pointer(&request->test);
  is_silent = true;
  struct stops stops = find_stops(request, evidence->recorded, false);
  is_silent = false;
  request->test = test;
  return stops;
}

static void write_files(const struct evidence *evidence,
                        const struct model *model, shortfalls shortfalls) {
  const struct request *request = evidence->request;
  struct installation installation = find_installation();
  const struct build *build = request->llvm
                                  ? find_build(installation, request->llvm)
                                  : installation.builds;
  if (request->lcov)
    write_lcov(model, request->lcov, request->has_relative_paths);
  if (request->sonarqube)
    write_sonarqube(model, request->sonarqube);
  if (request->cobertura)
    write_cobertura(model, request->cobertura, request->paths.root, build);
  if (request->json)
    write_llvm_json(model, request->json, build->llvm);
  if (request->markdown)
    write_markdown(model, request->markdown, request->detail, shortfalls);
  if (request->html) {
    struct stops stops = stops_for_pages(evidence);
    is_incomplete |= !write_html(model, &stops, request->html, build);
  }
  if (request->summary)
    write_json_summary(model, request->summary, shortfalls);
}

static void apply_baseline(struct model *model, const struct request *request) {
  const char *path = request->baseline;
  struct request old = {{&path, .count = 1},
                        .paths = paths_like(&request->paths)};
  old.paths.keeps_old_versions = old.paths.rules.is_quiet = true;
  struct evidence *evidence = gather_evidence(&old);
  if (!evidence)
    fail("the baseline '%s' cannot be used; name a sound one", path);
  compare_with_baseline(model, build_model(evidence, (struct model){0}, NULL),
                        path);
}

static bool is_any_file(const char *path) { return !strstr(path, "/.git/"); }

/// For a list of files, of the sources that have code or that --sources names.
/// Parsing takes time, so other reports only look for what clang has lost.
static void add_unbuilt(struct model *model, struct request *request) {
  struct paths *paths = &request->paths;
  bool is_whole = request->detail.has_files ||
                  request->detail.has_missed_lines || request->html ||
                  request->markdown;
  source_paths files = {0};
  struct table seen = {0};
  for (size_t i = 0; i < model->sources.count; ++i)
    if (is_whole || may_have_lost_functions(model->sources.items[i].path))
      add_hash(&seen, EP_APPEND(files, model->sources.items[i].file)->number);
  for (size_t i = 0; is_whole && i < paths->places.count; ++i) {
    const char *place = absolute(paths->places.items[i]->path);
    strings found = {0};
    if (!access(place, F_OK))
      find_files(place, is_any_file, &found);
    EP_FOR_EACH (it, found) {
      const struct source_path *file =
          could_be_built(model, *it) &&
                  !is_in_build_folder(place, *it + strlen(place) - 1)
              ? add_source(paths, *it)
              : NULL;
      if (file && file->is_wanted && add_hash(&seen, file->number))
        EP_APPEND(files, file);
    }
    free((void *)found.items);
  }
  const char *fault = find_unbuilt(model, paths, files, &model->unbuilt);
  if (fault && is_whole)
    warn("functions that were not built are not listed, since %s", fault);
  free((void *)files.items);
  free_table(&seen);
}

/// One file of options serves all jobs, so some of its thresholds wait for
/// another. This says so, and returns the rest.
static thresholds choose_thresholds(const struct evidence *evidence) {
  const struct request *request = evidence->request;
  bool is_shard = request->may_be_shard && !evidence->shards.count;
  thresholds due = {0};
  struct table mentioned = {0};
  for (size_t i = 0; i < request->thresholds.count; ++i) {
    struct threshold it = request->thresholds.items[i];
    if (it.is_from_config && is_shard) {
      if (add_hash(&mentioned, GATES))
        say("This is a shard, so the thresholds in the file wait for the "
            "merged report.");
    } else if (needs_patch(it.gate)
                   ? !request->base.ref
                   : it.gate == DROP_GATE && !request->baseline) {
      if (add_hash(&mentioned, it.gate))
        say("Without --%s for %s to check.",
            it.gate == DROP_GATE ? "baseline, there is nothing"
                                 : "diff, there is no patch",
            option_of(it.gate));
    } else {
      EP_APPEND(due, it);
    }
  }
  free_table(&mentioned);
  return due;
}

static shortfalls apply_gates(const struct evidence *evidence,
                              const struct model *model) {
  thresholds idle = {0};
  shortfalls all = check_gates(model, choose_thresholds(evidence), &idle);
  EP_FOR_EACH (it, idle)
    warn("%s%sthere is nothing for --%s to check", it->place ? it->place : "",
         it->place ? ": " : "", option_of(it->gate));
  free(idle.items);
  return all;
}

static int report_coverage(struct evidence *evidence) {
  struct request *request = evidence->request;
  struct saver *saver = request->save ? begin_saving(request->save) : NULL;
  struct model *model = build_model(
      evidence,
      (struct model){.wants_segments = request->html || request->json}, saver);
  if (!model->sources.count) {
    check_filters(evidence, model);
    warn(model->modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }
  if (request->base.ref)
    apply_patch(model, &request->base, &request->paths);
  add_unbuilt(model, request);
  check_filters(evidence, model);
  check_versions(model);
  check_mapping(model);
  if (request->baseline)
    apply_baseline(model, request);

  show_summary(model, request->detail);
  if (!request->paths.wanted)
    mention_outside_sources(model, request->paths.real_root);
  shortfalls all = apply_gates(evidence, model);
  if (saver)
    finish_saving(saver, model, list_parts(evidence), &evidence->recorded);
  write_files(evidence, model, all);
  EP_FOR_EACH (it, all)
    warn("%s%s%s", it->name ? it->name : "", it->name ? ": " : "",
         describe_shortfall(it));
  return all.count ? EXIT_FINDINGS : 0;
}

int make_report(struct request *request) {
  put_off_broken_pipe();
  struct evidence *evidence = gather_evidence(request);
  if (!evidence)
    return EXIT_USAGE;
  if (request->profdata && evidence->shards.count)
    leave_out("--profdata lacks the saved reports, which have no "
              "counters; give it the profiles themselves");
  int status = 0;
  if (request->profdata && !write_profdata(evidence)) {
    warn("no profile is left for --profdata");
    status = EXIT_USAGE;
  }
  if (is_coverage(evidence))
    status = worse(status, report_coverage(evidence));
  else if (!status)
    status = finish_pgo(evidence);
  return worse(status, is_incomplete ? EXIT_FINDINGS : 0);
}
