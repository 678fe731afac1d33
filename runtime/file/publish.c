#include "publish.h"

static char *folder_of(struct ep_publisher *publisher, const char *path) {
  struct ep_text folder = EP_TEXT(publisher->scratch);
  ep_text_append(&folder, path, ep_folder_length(path));
  if (!folder.length)
    ep_text_add(&folder, "./");
  return folder.chars;
}

ep_error ep_make_folders(struct ep_publisher *publisher, const char *path) {
  char *folder = folder_of(publisher, path);
  ep_error error = EP_OK;
  for (char *end = folder + 1; *end; ++end) {
    char separator = *end;
    if (!ep_is_separator(separator))
      continue;
    *end = '\0';
    ep_error made = ep_os_make_folder(folder, publisher->folder_mode);
    *end = separator;
    // A folder that exists can report other errors too, so go on; but if its
    // children are then missing, that error is the cause.
    if (made != EP_MISSING || !error)
      error = made == EP_EXISTS ? EP_OK : made;
  }
  return error;
}

/// Opens a new file in the folder of `path`, making the folder if need be.
static ep_error open_beside(struct ep_publisher *publisher, const char *path,
                            struct ep_file *file) {
  ep_error error =
      ep_os_open(folder_of(publisher, path), EP_OPEN_UNNAMED, file);
  if (error != EP_MISSING)
    return error;
  EP_TRY(ep_make_folders(publisher, path));
  return ep_os_open(folder_of(publisher, path), EP_OPEN_UNNAMED, file);
}

static ep_error close_on_error(struct ep_file *file, ep_error error) {
  if (error)
    ep_os_close(file);
  return error;
}

ep_error ep_publish_new(struct ep_publisher *publisher, const char *path,
                        struct ep_filler *filler, struct ep_file *file) {
  ep_error error = open_beside(publisher, path, file);
  if (!error) {
    EP_TRY(close_on_error(file, filler->fill(filler, file)));
    error = close_on_error(file, ep_os_name(file, path));
    if (!error || error == EP_EXISTS)
      return error;
  }

  ep_error named = ep_os_open(path, EP_OPEN_NEW, file);
  if (named == EP_MISSING) {
    EP_TRY(ep_make_folders(publisher, path));
    named = ep_os_open(path, EP_OPEN_NEW, file);
  }
  return named ? named : close_on_error(file, EP_UNSTABLE);
}

/// Only a named file can be renamed. The name is the same each time, so the
/// next replacement removes one that a kill left.
static ep_error spare_name(struct ep_publisher *publisher, const char *path) {
  struct ep_text spare = EP_TEXT(publisher->scratch);
  size_t folder = ep_folder_length(path);
  uint64_t hash = ep_hash_string(0, path + folder);
  ep_text_append(&spare, path, folder);
  ep_text_format(&spare, ".everprof-%u.new", (unsigned)hash);
  if (spare.cut)
    return EP_BAD_NAME;
  ep_error error = ep_os_remove(spare.chars);
  return error == EP_MISSING ? EP_OK : error;
}

ep_error ep_publish_over(struct ep_publisher *publisher, const char *path,
                         struct ep_filler *filler, struct ep_file *file) {
  const char *spare = publisher->scratch;
  ep_error error = open_beside(publisher, path, file);
  if (!error) {
    EP_TRY(close_on_error(file, filler->fill(filler, file)));
    EP_TRY(close_on_error(file, spare_name(publisher, path)));
    error = close_on_error(file, ep_os_name(file, spare));
  }
  if (error) {
    EP_TRY(spare_name(publisher, path));
    EP_TRY(ep_os_open(spare, EP_OPEN_NEW, file));
    error = filler->fill(filler, file);
  }

  if (!error)
    error = ep_os_rename(spare, path);
  if (error)
    ep_os_remove(spare);
  return close_on_error(file, error);
}

ep_error ep_publish_durably(struct ep_publisher *publisher, const char *path) {
  EP_TRY(ep_os_sync(path));
  return ep_os_sync(folder_of(publisher, path));
}
