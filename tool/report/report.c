#include "report.h"

#include "build_model.h"
#include "patch/patch.h"
#include "profdata.h"
#include "support/terminal.h"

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

/// For a binary that does not say which version of the source it has.
static void mention_newer_source(const struct model *model,
                                 const struct source *source) {
  static bool has_been_said;
  const char *binary = model->modules.items[*source->modules.items].path;
  struct stat text, built;
  if (has_been_said || stat(source->path, &text) || stat(binary, &built) ||
      text.st_mtime <= built.st_mtime)
    return;
  has_been_said = true;
  warn(
      "'%s' is newer than '%s'; if it has been edited since, its changed lines "
      "are not those that were measured, so build and run again",
      shortened(source->path), shortened(binary));
}

static void check_versions(const struct model *model) {
  enum { MOST_NAMED = 10 };
  size_t named = 0;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (it->file->has_changed && named++ < MOST_NAMED)
      leave_out("'%s' has changed since it was measured, so %s left out; build "
                "and run again, or check out the version that was built",
                shortened(it->path),
                it->lines.count ? "the counts of its other version are"
                                : "its counts are");
    else if (it->changed.count && !it->file->version)
      mention_newer_source(model, it);
  }
  if (named > MOST_NAMED)
    warn("so have %zu more sources", named - MOST_NAMED);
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

static void write_files(const struct request *request,
                        const struct model *model, shortfalls shortfalls) {
  struct installation installation = find_installation();
  const struct build *build = request->llvm
                                  ? find_build(installation, request->llvm)
                                  : installation.builds;
  if (request->lcov)
    write_lcov(model, request->lcov);
  if (request->cobertura)
    write_cobertura(model, request->cobertura, request->paths.root, build);
  if (request->json)
    write_llvm_json(model, request->json, build->llvm);
  if (request->markdown)
    write_markdown(model, request->markdown, request->detail, shortfalls);
  if (request->html)
    is_incomplete |= !write_html(model, request->html, build);
}

static int report_coverage(struct evidence *evidence) {
  const struct request *request = evidence->request;
  struct saver *saver = request->save ? begin_saving(request->save) : NULL;
  struct model *model = build_model(
      evidence,
      (struct model){.wants_segments = request->html || request->json}, saver);
  if (!model->sources.count) {
    warn(model->modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }

  if (request->base.ref)
    apply_patch(model, &request->base, &request->paths);
  check_versions(model);

  show_summary(model, request->detail);
  if (!request->base.ref && request->thresholds.least[PATCH_GATE] >= 0)
    say("Without --diff, there is no patch for fail-under-diff to check.");
  if (!request->paths.wanted)
    mention_outside_sources(model, request->paths.real_root);
  shortfalls all = check_gates(model, &request->thresholds);
  if (saver)
    finish_saving(saver, model, list_parts(evidence));
  write_files(request, model, all);
  for (const struct shortfall *it = all.items; it < all.items + all.count; ++it)
    warn("%s%s%s", it->source ? it->source->file->name : "",
         it->source ? ": " : "", describe_shortfall(it));
  return all.count ? EXIT_FINDINGS : 0;
}

int make_report(struct request *request) {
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
