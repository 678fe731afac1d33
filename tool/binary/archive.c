#include "archive.h"

#include "support/files.h"

enum {
  MAGIC_SIZE = 8,
  HEADER_SIZE = 60,
  NAME_SIZE = 16,
  SIZE_FIELD = 48,
  SIZE_SIZE = 10
};

static uint64_t read_decimal(const uint8_t *digits, size_t most) {
  uint64_t number = 0;
  for (; most && *digits >= '0' && *digits <= '9'; --most)
    number = 10 * number + (uint64_t)(*digits++ - '0');
  return number;
}

static void set_name(struct member *member, const uint8_t *name, size_t most) {
  size_t length = 0;
  while (length < ep_min(most, sizeof member->name - 1) && name[length] &&
         name[length] != '\n')
    ++length;
  while (length && (name[length - 1] == ' ' || name[length - 1] == '/'))
    --length;
  memcpy(member->name, name, length);
  member->name[length] = '\0';
}

static void read_name(const struct archive *archive, const uint8_t *header,
                      struct member *member) {
  struct bytes names = archive->long_names, *contents = &member->contents;
  uint64_t at = read_decimal(header + 1, NAME_SIZE - 1),
           size = read_decimal(header + 3, NAME_SIZE - 3);
  if (*header == '/' && at < names.size) {
    set_name(member, names.start + at, names.size - at);
  } else if (!memcmp(header, "#1/", 3) && size && size <= contents->size) {
    set_name(member, contents->start, size);
    *contents = (struct bytes){contents->start + size, contents->size - size};
  } else {
    set_name(member, header, NAME_SIZE);
  }
}

bool next_member(struct archive *archive, struct member *member) {
  struct bytes file = archive->file;
  for (uint64_t at;
       (at = archive->next ? archive->next : MAGIC_SIZE) < file.size;) {
    const uint8_t *header = file.start + at;
    if (!fits(at, HEADER_SIZE, file.size) ||
        memcmp(header + HEADER_SIZE - 2, "`\n", 2) != 0)
      break;
    bool is_table = *header == '/' && (header[1] < '0' || header[1] > '9');
    bool is_elsewhere = !is_table && !memcmp(file.start, "!<thin>", 7);
    uint64_t size =
        is_elsewhere ? 0 : read_decimal(header + SIZE_FIELD, SIZE_SIZE);
    if (!fits(at + HEADER_SIZE, size, file.size))
      break;
    archive->next = ep_align(at + HEADER_SIZE + size, 2);
    member->contents =
        (struct bytes){is_elsewhere ? NULL : header + HEADER_SIZE, size};
    if (!is_table) {
      read_name(archive, header, member);
      return true;
    }
    if (header[1] == '/')
      archive->long_names = member->contents;
  }
  if (archive->next < file.size && file.size > MAGIC_SIZE)
    archive->fault = "the archive is damaged or cut short";
  return false;
}

const char *thin_member_path(const char *path, const struct member *member) {
  return g_strdup_printf("%s%s", *member->name == '/' ? "" : folder_of(path),
                         member->name);
}
