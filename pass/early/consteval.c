// Clang gives each inline member function that it has not emitted a mapping
// with one region, which never runs:
//
//   struct Units {
//     static consteval int kilo(int n) { return n * 1000; }
//   };
//
// Nothing in the IR says that the function is consteval, so this asks the text.

#include "consteval.h"

#include "ir/coverage_records.h"
#include "ir/tokens.h"

/// Adds the position of each brace from `keyword` to the end of its function.
/// Returns the last token that it has looked at.
static struct ep_token note_braces(const struct ep_text *text,
                                   struct ep_token keyword,
                                   struct ep_table *braces) {
  struct ep_token it = keyword;
  for (int depth = 0; it.length && depth >= 0;) {
    it = ep_token_after(text, it);
    if (ep_token_is(it, "{"))
      ep_add_key(braces, ep_pair(it.position.line, it.position.column));
    depth += ep_token_is(it, "{ (") - ep_token_is(it, "} )");
    // A constructor's initialisers may have braces too.
    if (!depth && (ep_token_is(it, ";") ||
                   (ep_token_is(it, "}") &&
                    !ep_token_is(ep_token_after(text, it), ", {"))))
      break;
  }
  return it;
}

static struct ep_table find_braces(const struct ep_text *text) {
  struct ep_table braces = {0};
  if (!text || !strstr(text->bytes, "consteval"))
    return braces;
  for (struct ep_token it = ep_token_at(text, (struct ep_position){1, 1}),
                       previous = it;
       it.length; previous = it, it = ep_token_after(text, it))
    if (ep_token_is(it, "consteval") && !ep_token_is(previous, "if ! not") &&
        !ep_is_in_definition(text, it.position.line))
      it = note_braces(text, it, &braces);
  return braces;
}

bool ep_unmap_consteval_functions(LLVMModuleRef module) {
  ep_records records = ep_read_unused_records(module);
  if (!records.count)
    return false;
  struct ep_sources sources = ep_find_sources(module);
  struct {
    struct ep_table braces;
    bool is_searched;
  } *files = ep_allocate(sources.names.count, sizeof *files);
  bool changed = false;
  for (size_t i = 0; i < records.count; ++i) {
    struct ep_record *record = &records.items[i];
    const struct ep_region *body = record->mapping.regions.items;
    uint32_t source = record->mapping.files.items[body->file];
    if (source >= sources.names.count)
      continue;
    if (!files[source].is_searched)
      files[source].braces = find_braces(ep_text_of(&sources, source));
    files[source].is_searched = true;
    if (ep_look_up(&files[source].braces,
                   ep_pair(body->start.line, body->start.column)) != EP_NONE) {
      record->fate = EP_REMOVED;
      changed = true;
    }
  }
  ep_write_records(module, records);
  for (size_t i = 0; i < sources.names.count; ++i)
    free(files[i].braces.slots);
  free(files);
  ep_free_sources(&sources);
  return changed;
}
