#include "digests.h"

#include "ir/edit.h"
#include "ir/sources.h"
#include "ir/target.h"
#include "source_text.h"

#include <inttypes.h>
#include <stdio.h>

static void add_digests(LLVMModuleRef module, LLVMValueRef list) {
  struct ep_sources sources = ep_sources_in(module, list);
  char *text;
  size_t size;
  FILE *stream = ep_check_memory(open_memstream(&text, &size));
  fprintf(stream, EP_DIGESTS_MARK "%016" PRIx64, ep_hash_of_file_names(list));
  for (uint32_t i = 0; i < sources.names.count; ++i) {
    const struct ep_text *it = ep_text_of(&sources, i);
    fprintf(stream, "%016" PRIx64 "%016" PRIx64,
            it ? ep_exact_digest(it->bytes, it->size) : 0,
            it ? ep_loose_digest(it->bytes, it->size) : 0);
  }
  if (fclose(stream))
    abort();
  ep_add_file_names(module, &(ep_file_names){&text, .count = 1});
  free(text);
  ep_free_sources(&sources);
}

static bool is_of_digests(LLVMModuleRef module, LLVMValueRef list) {
  struct ep_sources sources = ep_sources_in(module, list);
  bool is = sources.names.count == 1 &&
            ep_starts_with(*sources.names.items, EP_DIGESTS_MARK);
  ep_free_sources(&sources);
  return is;
}

bool ep_record_digests(LLVMModuleRef module) {
  ep_values lists = ep_find_file_lists(module);
  bool is_due = lists.count && ep_target_of(module) != EP_GPU &&
                !is_of_digests(module, lists.items[lists.count - 1]);
  for (size_t i = 0; is_due && i < lists.count; ++i)
    add_digests(module, lists.items[i]);
  free((void *)lists.items);
  return is_due;
}
