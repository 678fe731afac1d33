#include "derived_lines.h"

#include "mapping/records.h"

/// One compilation of a function. The linker keeps only one of those that are
/// alike.
struct form {
  uint64_t name_hash, function_hash;
  struct ep_position start; ///< Tells it from others of the same name.
  enum ep_note note;
};

typedef EP_LIST(struct form) form_list;

/// The hash alone does not tell: it is also 0 for a function that has neither a
/// branch nor a return statement.
static bool is_unused(const struct ep_function_record *record,
                      const struct ep_mapping *mapping) {
  for (size_t i = 0; i < mapping->regions.count; ++i)
    if (mapping->regions.items[i].count.kind != EP_ZERO)
      return false;
  return !record->function_hash;
}

/// Returns whether all the records could be read.
static bool add_forms(form_list *forms, struct section section) {
  struct ep_record_reader reader = {.bytes = section.bytes,
                                    .size = section.size};
  bool is_whole = true;
  for (struct ep_function_record it; ep_next_function_record(&reader, &it);) {
    struct ep_mapping mapping;
    if (ep_decode_mapping(it.mapping, it.mapping_size, &mapping))
      is_whole = false;
    else if (mapping.regions.count && !is_unused(&it, &mapping))
      EP_APPEND(*forms, (struct form){it.name_hash, it.function_hash,
                                      mapping.regions.items[0].start,
                                      ep_note_of(&mapping)});
    ep_free_mapping(&mapping);
  }
  return is_whole && !reader.fault;
}

static int compare_functions(const struct form *a, const struct form *b) {
  return a->name_hash != b->name_hash
             ? EP_COMPARE(a->name_hash, b->name_hash)
             : ep_compare_positions(a->start, b->start);
}

static int compare_forms(const void *left, const void *right) {
  const struct form *a = left, *b = right;
  int order = compare_functions(a, b);
  return order ? order : EP_COMPARE(a->note, b->note);
}

/// Takes all the forms of one function.
static void count_function(struct line_notes *facts, const struct form *forms,
                           size_t count) {
  enum ep_note note = EP_MEASURED;
  bool has_new_hash = false, hashes_differ = false;
  for (size_t i = 0; i < count; ++i) {
    if (note == EP_MEASURED)
      note = forms[i].note;
    has_new_hash |= ep_is_measured_hash(forms[i].function_hash);
    hashes_differ |= forms[i].function_hash != forms->function_hash;
  }
  ++facts->functions;
  ++facts->with_note[note];
  facts->mixed += has_new_hash && hashes_differ;
}

void gather_line_notes(const struct object *object, void *result) {
  struct line_notes *facts = result;
  *facts = (struct line_notes){0};
  form_list forms = {0};
  // An object has a section for each record. Only damaged ones overlap.
  uint64_t unread = object->file.size;
  for (size_t i = 0; i < object->sections.count; ++i) {
    struct section it = object->sections.items[i];
    if (!it.size || !(g_str_has_prefix(it.name, "__llvm_covfun") ||
                      g_str_has_prefix(it.name, ".lcovfun")))
      continue;
    if (!it.bytes || it.size > unread) {
      facts->is_damaged = true;
      continue;
    }
    unread -= it.size;
    facts->is_damaged |= !add_forms(&forms, it);
  }

  EP_SORT(forms, compare_forms);
  for (size_t first = 0, end = 0; first < forms.count; first = end) {
    while (end < forms.count &&
           !compare_functions(&forms.items[end], &forms.items[first]))
      ++end;
    count_function(facts, forms.items + first, end - first);
  }
  free(forms.items);
}

struct line_notes read_line_notes(struct bytes file) {
  struct line_notes facts = {0};
  if (study_object(file, gather_line_notes, &facts, sizeof facts))
    return (struct line_notes){.is_damaged = true};
  return facts;
}

#define COMPILE "compile with the flags from 'everprof flags --compile'"

struct explanation explain_note(enum ep_note note) {
  static const struct explanation explanations[EP_NOTE_COUNT] = {
      [EP_NO_NOTE] =
          {"not-tried",
           "built with --lines derived, an older everprof, plain clang, or a "
           "rustc that cannot load the plugin",
           COMPILE ", without --lines derived; for Rust, install everprof for "
                   "rustc's LLVM, and use 'everprof flags --rustc'"},
      [EP_PARTLY_MEASURED] =
          {"partly-measured",
           "a branch is in the code several times, as in a loop that OpenMP "
           "has copied; the lines are measured",
           "none; distrust that branch only if a kill, exit, throw, longjmp "
           "or fork interrupts the function"},
      [EP_NO_LOCATIONS] = {"no-locations",
                           "the code does not say which line it comes from",
                           COMPILE ", and remove any nodebug attribute"},
      [EP_NO_COLUMNS] = {"no-columns", "the code gives lines but not columns",
                         "remove -gno-column-info, or add -gcolumn-info last"},
      [EP_OTHER_LOCATIONS] =
          {"other-locations",
           "the code comes from a macro or follows a #line, and the plugin "
           "could not find that place in the source",
           "compile from a file and not a pipe, and let -ffile-prefix-map "
           "map all sources alike"},
      [EP_BYTE_COUNTERS] = {"byte-counters", "the counters are single bytes",
                            "remove -mllvm -enable-single-byte-coverage"},
      [EP_UNUSUAL_CODE] =
          {"unusual-code",
           "its counters are in several functions, as with __finally; or a "
           "later everprof had another reason",
           "none, or ask the doctor of the everprof that compiled it"},
  };
  return explanations[note];
}

const struct explanation mixed_explanation = {
    "mixed",
    "both a measured form and another are here, and llvm-cov shows the counts "
    "of only one",
    "compile all files that share a function with the same flags; doctor on "
    "the objects shows which differ"};
