#include "modules.h"

#include "contents.h"
#include "lanes.h"

#include <search.h>
#include <stdlib.h>

enum { MAX_PATHS = 16 };

static int by_identity(const void *left, const void *right) {
  const struct module *a = left, *b = right;
  if (a->version != b->version)
    return a->version < b->version ? -1 : 1;
  if (a->path_hash != b->path_hash)
    return a->path_hash < b->path_hash ? -1 : 1;
  return memcmp(&a->identity, &b->identity, sizeof a->identity);
}

static struct identity identity_of(struct reader *reader,
                                   const struct ep_profile *profile,
                                   uint64_t functions) {
  struct identity identity = {0};
  uint64_t at = profile->offset + profile->layout.build_ids;
  if (profile->header.build_ids_size) {
    size_t size =
        ep_min(ep_load64(peek(reader, at, 8)), sizeof identity.build_id);
    set_build_id(&identity, peek(reader, at + 8, size), size);
  }
  for (uint64_t i = 0; i < functions; ++i)
    identity.records += hash_of_record(peek_record(reader, profile, i));
  return identity;
}

/// Empty if it has no label.
static char *labelled_path(struct reader *reader,
                           const struct ep_profile *profile) {
  size_t size = ep_min(profile->label.path_size, EP_PATH_MAX);
  const uint8_t *text = peek(
      reader,
      profile->offset + ep_label_offset(profile) + sizeof profile->label, size);
  return g_strdup_printf("%.*s", (int)size, text);
}

static void add_path(struct module *module, char *path) {
  if (*path && module->paths.count < MAX_PATHS &&
      !has_string(module->paths, path))
    EP_APPEND(module->paths, path);
  else
    free(path);
}

struct module *module_like(struct modules *modules, struct module wanted,
                           char *binary) {
  wanted.index = modules->list.count;
  if (modules->go_by_path && !wanted.identity.build_id_size)
    wanted.path_hash = ep_hash_string(0, binary);
  struct module **found = tfind(&wanted, &modules->tree, by_identity), *module;
  if (found) {
    module = *found;
  } else {
    module = memcpy(allocate(sizeof wanted), &wanted, sizeof wanted);
    EP_APPEND(modules->list, module);
    if (!tsearch(module, &modules->tree, by_identity))
      fail("out of memory");
  }
  add_path(module, binary);
  if (!found && modules->choose_functions)
    module->wanted = modules->choose_functions(module, modules->context);
  return module;
}

struct module *module_of(struct modules *modules, struct reader *reader,
                         const struct ep_profile *profile, const char *path) {
  uint64_t functions =
      profile->header.num_records / count_lanes(reader, profile);
  struct module wanted = {.identity = identity_of(reader, profile, functions),
                          .version = profile->header.version,
                          .functions = functions,
                          .names_size = profile->header.names_size,
                          .is_correlated = lacks_records(&profile->header),
                          .first_profile = path};
  if (wanted.is_correlated && !wanted.identity.build_id_size)
    wanted.identity.records = profile->label.identity;
  return module_like(modules, wanted, labelled_path(reader, profile));
}

const char *module_name(const struct module *module) {
  return module->paths.count
             ? module->paths.items[0]
             : g_strdup_printf("(unnamed, in %s)", module->first_profile);
}
