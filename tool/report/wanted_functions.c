#include "wanted_functions.h"

#include "binary/open_binary.h"
#include "candidates.h"
#include "model/module.h"

const struct table *find_wanted_functions(const struct module *module,
                                          void *context) {
  struct request *request = context;
  if (!module->paths.count || !module->identity.build_id_size)
    return NULL;
  struct candidate file = {.path = *module->paths.items};
  read_candidate(&file);
  struct binary binary = {.map.skips_names = true};
  struct table *names = NULL;
  if (hash_of_build_id(&file.facts.identity) ==
          hash_of_build_id(&module->identity) &&
      !open_binary(file.path, &binary) && binary.map.records.count &&
      !binary.map.fault) {
    names = allocate(sizeof *names);
    *names = list_wanted_functions(
        (struct module_evidence){file.path, .map = &binary.map},
        &request->paths, request->only_lines);
  }
  close_binary(&binary);
  return names;
}
