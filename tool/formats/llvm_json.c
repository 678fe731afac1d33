// JSON in the shape of `llvm-cov export`, where regions, branches, segments and
// decisions are arrays whose fields go by position.

#include "formats.h"

#include "model/segments.h"
#include "support/json.h"
#include "support/scratch.h"

/// From each of these LLVMs on, a decision has more fields.
enum { LLVM_WITH_OUTCOMES = 21, LLVM_WITH_TEST_VECTORS = 22 };
static bool has_outcomes, has_test_vectors;

static void put_summary(const char *key, const struct totals *totals) {
  static const struct {
    const char *key;
    enum measure measure;
    bool has_remainder;
  } parts[] = {{"branches", BRANCHES, true},
               {"functions", FUNCTIONS, false},
               {"instantiations", INSTANTIATIONS, false},
               {"lines", LINES, false},
               {"mcdc", CONDITIONS, true},
               {"regions", REGIONS, true}};
  open_json(key, '{');
  for (size_t i = 0; i < G_N_ELEMENTS(parts); ++i) {
    struct ratio it = totals->of[parts[i].measure];
    open_json(parts[i].key, '{');
    put_json_count("count", it.found);
    put_json_count("covered", it.hit);
    if (parts[i].has_remainder)
      put_json_count("notcovered", it.found - it.hit);
    put_json("percent",
             json_real(it.found ? (double)it.hit / (double)it.found * 100 : 0));
    close_json('}');
  }
  close_json('}');
}

/// An array that starts with the range's four numbers.
static json_t *range_value(struct range range) {
  return json_pack("[IIII]", (json_int_t)range.start.line,
                   (json_int_t)range.start.column, (json_int_t)range.end.line,
                   (json_int_t)range.end.column);
}

static void append(json_t *array, json_t *value) {
  if (json_array_append_new(array, value))
    ep_check_memory(NULL);
}

static void put_region(const char *key, const struct region *region) {
  json_t *array = range_value(region->range);
  append(array, count_value(as_number(count_of(region))));
  if (region->kind >= EP_BRANCH)
    append(array, count_value(as_number(region->outcomes.counts[WHEN_FALSE])));
  append(array, count_value(region->file));
  append(array, count_value(region->expanded_file));
  append(array, count_value(region->kind));
  put_json(key, array);
}

/// Either the branches in one of a function's files, or the other regions.
static void put_regions_in(const struct instantiation *function, uint32_t file,
                           bool branches) {
  const struct function_file *part = &function->files.items[file];
  for (uint32_t i = 0; i < part->region_count; ++i) {
    const struct region *it = &function->regions.items[part->first_region + i];
    if (it->kind >= EP_BRANCH ? branches && has_outcome(&it->outcomes)
                              : !branches)
      put_region(NULL, it);
  }
}

static json_t *test_vector_value(const char *vector) {
  json_t *conditions = json_array();
  for (const char *it = vector + 1; *it; ++it)
    append(conditions, *it == '-' ? json_null() : json_boolean(*it == 'T'));
  return json_pack("{sosbsb}", "conditions", conditions, "executed", true,
                   "result", *vector == 'T');
}

static void put_decision(const struct decision *decision) {
  json_t *array = range_value(decision->range), *covered = json_array();
  char *const *vectors = decision->vectors.items;
  if (has_outcomes) {
    size_t when_true = 0;
    for (size_t i = 0; i < decision->vectors.count; ++i)
      when_true += *vectors[i] == 'T';
    append(array, count_value(when_true));
    append(array, count_value(decision->vectors.count - when_true));
    append(array, count_value(decision->file));
  }
  append(array, count_value(0)); // It expands to no file.
  append(array, count_value(EP_MCDC_DECISION));
  for (size_t i = 0; i < decision->conditions.count; ++i)
    append(covered, json_boolean(decision->conditions.items[i].is_covered));
  append(array, covered);
  if (has_test_vectors) {
    json_t *list = json_array();
    for (size_t i = 0; i < decision->vectors.count; ++i)
      append(list, test_vector_value(vectors[i]));
    append(array, list);
  }
  put_json(NULL, array);
}

static void put_file_names(const struct instantiation *function) {
  open_json("filenames", '[');
  for (size_t i = 0; i < function->files.count; ++i)
    put_json_text(NULL, function->files.items[i].source->path);
  close_json(']');
}

static void put_instantiation(const struct instantiation *function) {
  open_json(NULL, '{');
  put_json_text("name", function->name);
  put_json_count("count", as_number(count_of(function->regions.items)));
  put_file_names(function);
  for (int branches = 0; branches < 2; ++branches) {
    open_json(branches ? "branches" : "regions", '[');
    for (uint32_t file = 0; file < function->files.count; ++file)
      put_regions_in(function, file, branches);
    close_json(']');
  }
  open_json("mcdc_records", '[');
  for (size_t i = 0; i < function->decisions.count; ++i)
    put_decision(&function->decisions.items[i]);
  close_json(']');
  close_json('}');
}

/// One use of a macro in a function's own text. Of the function's regions,
/// `target_regions` has only those that the macro leads to.
static void put_expansion(const struct instantiation *function,
                          const struct region *name) {
  EP_LIST(uint32_t) files = {0};
  EP_APPEND(files, name->expanded_file);
  for (size_t i = 0; i < files.count; ++i) {
    const struct function_file *part = &function->files.items[files.items[i]];
    for (uint32_t j = 0; j < part->region_count; ++j)
      if (expands(function, part->first_region + j))
        EP_APPEND(
            files,
            function->regions.items[part->first_region + j].expanded_file);
  }

  open_json(NULL, '{');
  put_file_names(function);
  put_region("source_region", name);
  for (int branches = 0; branches < 2; ++branches) {
    open_json(branches ? "branches" : "target_regions", '[');
    for (size_t i = 0; i < files.count; ++i)
      put_regions_in(function, files.items[i], branches);
    close_json(']');
  }
  close_json('}');
  free(files.items);
}

static void put_expansions(const struct instantiation *function) {
  for (uint32_t i = 0; i < function->files.items->region_count; ++i)
    if (expands(function, i))
      put_expansion(function, &function->regions.items[i]);
}

static void for_each_instantiation(const struct source *source,
                                   void (*put)(const struct instantiation *)) {
  for (size_t i = 0; i < source->functions.count; ++i) {
    instantiations list = source->functions.items[i].instantiations;
    for (size_t j = 0; j < list.count; ++j)
      put(list.items[j]);
  }
}

static void put_source(const struct source *source) {
  open_json(NULL, '{');
  put_json_text("filename", source->path);
  put_summary("summary", &source->totals);
  open_json("segments", '[');
  text_segments segments = segments_with_lines(source);
  for (size_t i = 0; i < segments.count; ++i) {
    const struct text_segment *it = &segments.items[i];
    put_json(NULL, json_pack("[IIobbb]", (json_int_t)it->start.line,
                             (json_int_t)it->start.column,
                             count_value(as_number(it->count)), it->is_code,
                             it->is_entry, it->is_gap));
  }
  free(segments.items);
  close_json(']');
  open_json("branches", '[');
  for (size_t i = 0; i < source->branches.count; ++i) {
    const struct branch *it = &source->branches.items[i];
    if (!it->is_in_macro && has_outcome(&it->outcomes))
      put_region(NULL, &(struct region){.range = it->range,
                                        .outcomes = it->outcomes,
                                        .kind = it->kind});
  }
  close_json(']');
  open_json("mcdc_records", '[');
  for (size_t i = 0; i < source->decisions.count; ++i)
    put_decision(&source->decisions.items[i]);
  close_json(']');
  open_json("expansions", '[');
  for_each_instantiation(source, put_expansions);
  close_json(']');
  close_json('}');
}

void write_llvm_json(const struct model *model, const char *path,
                     unsigned llvm) {
  struct output_file file = create_output(path);
  size_t count = model->sources.count;
  has_outcomes = llvm >= LLVM_WITH_OUTCOMES;
  has_test_vectors = llvm >= LLVM_WITH_TEST_VECTORS;
  write_compact_json_to(file.stream);
  open_json(NULL, '{');
  put_json_text("type", "llvm.coverage.json.export");
  put_json_text("version", has_test_vectors ? "3.1.0"
                           : has_outcomes   ? "3.0.1"
                                            : "2.0.1");
  open_json("data", '[');
  open_json(NULL, '{');
  put_summary("totals", &model->totals);
  open_json("files", '[');
  for (size_t i = 0; i < count; ++i) {
    show_writing(&file, "Writing JSON", i, 2 * count);
    put_source(&model->sources.items[i]);
  }
  close_json(']');
  open_json("functions", '[');
  for (size_t i = 0; i < count; ++i) {
    show_writing(&file, "Writing JSON", count + i, 2 * count);
    for_each_instantiation(&model->sources.items[i], put_instantiation);
  }
  close_json(']');
  close_json('}');
  close_json(']');
  close_json('}');
  commit_output(&file);
}
