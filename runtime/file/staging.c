#include "staging.h"

#include "pattern.h"

#define STAGING_NAME "default.live.profraw"

static bool put_name(char to[EP_PATH_MAX], size_t folder, const char *name) {
  bool has_room = folder + strlen(name) < EP_PATH_MAX;
  if (has_room)
    memmove(to + folder, name, strlen(name) + 1);
  return has_room;
}

bool ep_stage_path(char path[EP_PATH_MAX]) {
  return put_name(path, ep_folder_length(path), STAGING_NAME);
}

/// The result lies in the store's work space.
static const char *default_path(struct ep_store *store, const char *staging) {
  size_t folder = ep_folder_length(staging);
  memmove(store->aside, staging, folder);
  put_name(store->aside, folder, EP_DEFAULT_PATTERN);
  return store->aside;
}

/// On success the file is open and locked, and has no writer.
static ep_error open_unused(struct ep_store *store, const char *path,
                            struct ep_file *file) {
  enum { PAUSE_MICROSECONDS = 1000 };
  EP_TRY(ep_os_open(path, EP_OPEN_EXISTING, file));
  ep_error error = ep_os_lock_file(file);
  for (int i = 0; error == EP_BUSY && i < EP_LOCK_WAIT_MILLISECONDS &&
                  !ep_same_file(store->stuck, file->id);
       ++i) {
    ep_os_sleep(PAUSE_MICROSECONDS);
    error = ep_os_lock_file(file);
  }
  if (error == EP_BUSY)
    store->stuck = file->id;
  struct ep_file_id id;
  if (!error)
    error = ep_os_identify(path, &id);
  if (!error)
    error = ep_same_file(id, file->id) ? ep_os_check_unused(file) : EP_UNSTABLE;
  if (error)
    ep_os_close(file);
  return error;
}

void ep_staging_begin(struct ep_store *store, const char *path) {
  struct ep_file old;
  const char *target = default_path(store, path);
  if (!open_unused(store, target, &old)) {
    ep_os_remove(target);
    ep_os_close(&old);
  }
}

struct joining {
  struct ep_filler filler;
  struct ep_span buffer;
  struct ep_file parts[2];
  uint64_t sizes[2];
};

static ep_error fill_with_both(struct ep_filler *filler, struct ep_file *file) {
  struct joining *self = (struct joining *)filler;
  for (uint64_t part = 0, start = 0; part < 2; start += self->sizes[part++])
    for (uint64_t at = 0; at < self->sizes[part]; at += self->buffer.size) {
      size_t size = ep_min(self->buffer.size, self->sizes[part] - at);
      EP_TRY(ep_os_read(&self->parts[part], at, self->buffer.start, size));
      EP_TRY(ep_os_write(file, start + at, self->buffer.start, size));
    }
  return EP_OK;
}

/// The staged profiles come first, so that their lanes stay on whole pages.
static ep_error join_files(struct ep_store *store, struct joining *self,
                           const char *target) {
  // Every raw version starts so.
  struct {
    uint64_t magic, version, ids_size, records;
  } heads[2];
  for (int i = 0; i < 2; ++i)
    EP_TRY(ep_os_read(&self->parts[i], 0, &heads[i], sizeof *heads));
  // Temporal and correlated profiles need a file each.
  if (heads[0].magic != heads[1].magic ||
      heads[0].version != heads[1].version ||
      heads[0].version & EP_KIND_TEMPORAL || !heads[0].records)
    return EP_FOREIGN;
  struct ep_file joined;
  EP_TRY(ep_publish_over(&store->publisher, target, &self->filler, &joined));
  return ep_os_close(&joined);
}

static ep_error move_unused(struct ep_store *store, struct joining *self,
                            const char *path) {
  const char *target = default_path(store, path);
  ep_error error = open_unused(store, target, &self->parts[1]);
  if (error)
    return error == EP_MISSING ? ep_os_rename(path, target) : error;
  for (int i = 0; !error && i < 2; ++i)
    error = ep_os_size(&self->parts[i], &self->sizes[i]);
  if (!error && self->sizes[1])
    error = join_files(store, self, target);
  if (!error)
    error = self->sizes[1] ? ep_os_remove(path) : ep_os_rename(path, target);
  ep_os_close(&self->parts[1]);
  return error;
}

ep_error ep_staging_hand_over(struct ep_store *store, const char *path) {
  struct joining self = {{fill_with_both}, .buffer = ep_store_buffer(store)};
  ep_error error = open_unused(store, path, &self.parts[0]);
  if (error) // Whoever is using it, or has moved it, sees to that.
    return EP_OK;
  error = move_unused(store, &self, path);
  ep_os_close(&self.parts[0]);
  return error;
}
