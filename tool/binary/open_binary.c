#include "open_binary.h"

#include "archive.h"
#include "sections.h"

#include <stdlib.h>

static const char *add_object(struct coverage_map *map, struct bytes file) {
  struct object object;
  const char *fault = read_sections(file, &object);
  if (!fault)
    add_to_map(map, &object);
  free(object.sections.items);
  return fault;
}

const char *open_binary(const char *path, struct binary *binary) {
  struct coverage_map *map = &binary->map;
  struct archive archive = {0};
  const char *fault = map_file(path, &archive.file);
  if (fault)
    return fault;
  EP_APPEND(binary->files, archive.file);
  if (container_of(archive.file) != ARCHIVE)
    return add_object(map, archive.file);

  for (struct member it; !fault && next_member(&archive, &it);) {
    if (!it.contents.start) {
      if ((fault = map_file(thin_member_path(path, &it), &it.contents)))
        break;
      EP_APPEND(binary->files, it.contents);
    }
    enum container container = container_of(it.contents);
    if (container != NOT_BINARY && container != ARCHIVE)
      fault = add_object(map, it.contents);
  }
  return fault ? fault : archive.fault;
}

void close_binary(struct binary *binary) {
  free_map(&binary->map);
  for (size_t i = 0; i < binary->files.count; ++i)
    unmap_file(binary->files.items[i]);
  free(binary->files.items);
}
