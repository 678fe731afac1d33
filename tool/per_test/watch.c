#include "watch.h"

#include "gains.h"
#include "profile/finding.h"
#include "profile/lanes.h"
#include "support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct watched_lane {
  struct lane_place place;
  struct lane_layout *layout;
  struct lane_memory memory;
  /// The token of its last writer, if that has ended and nothing is left to
  /// take.
  uint64_t ended_writer;
};

/// A profile that can get more lanes while its file stays the same size.
struct watched_bundle {
  uint64_t offset;
  struct ep_header header; ///< As it is stored, and as far as that goes.
};

struct watched_file {
  char *path;
  struct stat status;
  uint8_t *bytes;
  bool is_whole; ///< Nothing was being appended when it was read.
  bool is_present;
  EP_LIST(struct watched_bundle) bundles;
  EP_LIST(struct watched_lane) lanes;
  struct table lane_table; ///< By the offset of their counters.
};

struct watch {
  const char *folder, *log_path;
  GString *records;  ///< Those that are yet to be written.
  GHashTable *files; ///< By name.
  struct modules modules;
  EP_LIST(struct lane_layout *) layouts;
  struct table layout_table; ///< By the identity in a label.
};

static _Noreturn void fail_with(const char *path) {
  fail("cannot record tests in '%s': %s; choose another folder with --dir",
       path, strerror(errno));
}

static uint8_t *map_shared(const char *path, size_t size) {
  int fd = open(path, O_RDWR | O_CLOEXEC);
  void *bytes = fd < 0 || !size ? MAP_FAILED
                                : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                       MAP_SHARED, fd, 0);
  if (bytes == MAP_FAILED)
    fail_with(path);
  close(fd);
  return bytes;
}

/// Returns the counters of a copy of the profile.
static uint8_t *make_kept_hits(const struct watch *self, struct reader *reader,
                               const struct chunk *chunk) {
  struct output_file file = create_output(g_strdup_printf(
      "%s" KEPT_HITS_PREFIX "%zu.profraw", self->folder, self->layouts.count));
  copy_chunk(reader, chunk, file.stream, &(uint64_t){0});
  commit_output(&file);
  return map_shared(file.path, chunk->profile.length) +
         chunk->profile.layout.counters;
}

static struct lane_layout *layout_for(struct watch *self, struct reader *reader,
                                      const struct chunk *chunk,
                                      const char *path) {
  const struct ep_profile *profile = &chunk->profile;
  size_t index = index_for(&self->layout_table, profile->label.identity,
                           self->layouts.count);
  if (index < self->layouts.count)
    return self->layouts.items[index];
  struct lane_layout *layout = allocate(sizeof *layout);
  *layout = read_layout(reader, profile);
  layout->number = (uint32_t)index;
  if (ep_counter_size(profile->header.version) == 1)
    layout->kept_hits = make_kept_hits(self, reader, chunk);
  g_autoptr(GString) module = g_string_new("");
  pack_module(module, module_of(&self->modules, reader, profile, path));
  pack_log_record(self->records, LOG_MODULE, module);
  return EP_APPEND(self->layouts, layout);
}

static void add_lanes(struct watch *self, struct watched_file *file,
                      struct reader *reader, const struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  if (profile->header.version & EP_KIND_IR || lacks_records(&profile->header))
    return;
  struct lane_layout *layout = layout_for(self, reader, chunk, file->path);
  uint64_t size =
      layout->counter_count * ep_counter_size(profile->header.version);
  for (uint64_t i = 0; i < count_lanes(reader, profile); ++i) {
    struct lane_place place = place_of_lane(reader, profile, i);
    if (fits(place.counters, size, reader->size) && place.counters % 8 == 0 &&
        add_hash(&file->lane_table, place.counters))
      EP_APPEND(file->lanes, (struct watched_lane){place, .layout = layout});
  }
  if (profile->label.role == EP_BUNDLE)
    EP_APPEND(file->bundles,
              (struct watched_bundle){profile->offset, profile->header});
}

static void clear_file(struct watched_file *file) {
  for (size_t i = 0; i < file->lanes.count; ++i)
    free_lane_memory(&file->lanes.items[i].memory);
  file->lanes.count = 0;
  free_table(&file->lane_table);
}

/// Stock's profiles are passed over, since stock may truncate them at any time.
static void read_file(struct watch *self, struct watched_file *file) {
  static GMutex lock;
  static struct reader reader;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (open_reader(&reader, file->path)) {
    file->is_present = false;
    return;
  }
  if (reader.status.st_ino != file->status.st_ino ||
      reader.status.st_size < file->status.st_size)
    clear_file(file);
  file->bundles.count = 0;
  uint64_t end = 0;
  struct chunks chunks = {&reader, .quick = true};
  for (struct chunk chunk;
       next_chunk(&chunks, &chunk) && !*chunk.fault && !is_placeholder(&chunk);
       end = chunks.next)
    if (chunk.profile.label.magic)
      add_lanes(self, file, &reader, &chunk);
  file->is_whole = end == reader.size;
  if (file->bytes)
    munmap(file->bytes, (size_t)file->status.st_size);
  file->bytes = file->lanes.count ? map_shared(file->path, reader.size) : NULL;
  file->status = reader.status;
  close_reader(&reader);
}

static bool has_changed(const struct watched_file *file) {
  struct stat status;
  bool has = !file->is_whole || stat(file->path, &status) ||
             status.st_ino != file->status.st_ino ||
             status.st_size != file->status.st_size;
  for (size_t i = 0; !has && file->bytes && i < file->bundles.count; ++i) {
    const struct watched_bundle *it = &file->bundles.items[i];
    has = it->header.num_records !=
          ep_load64(file->bytes + it->offset +
                    offsetof(struct ep_header, num_records));
  }
  return has;
}

/// Returns the files that are in the folder now.
static GPtrArray *list_files(struct watch *self) {
  GPtrArray *files = g_ptr_array_new();
  g_autoptr(GDir) folder = g_dir_open(self->folder, 0, NULL);
  if (!folder)
    fail_with(self->folder);
  for (const char *name; (name = g_dir_read_name(folder));) {
    if (!is_profile_name(name) || has_kept_hits(name))
      continue;
    struct watched_file *file = g_hash_table_lookup(self->files, name);
    if (!file) {
      file = allocate(sizeof *file);
      file->path = g_strconcat(self->folder, name, NULL);
      g_hash_table_insert(self->files, g_strdup(name), file);
    }
    file->is_present = true;
    if (has_changed(file))
      read_file(self, file);
    if (file->is_present)
      g_ptr_array_add(files, file);
  }
  return files;
}

static bool is_in_use(const struct watched_file *file,
                      const struct watched_lane *lane) {
  int fd = open(file->path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return true;
  bool is = is_lane_locked(fd, &file->status, lane->place);
  close(fd);
  return is;
}

/// Many lanes are those of children that have ended.
static void take_lane(struct watch *self, const struct watched_file *file,
                      struct watched_lane *lane, hit_list *hits) {
  uint8_t *counters = file->bytes + lane->place.counters;
  if (lane->layout->kept_hits) {
    take_hits(self->records, lane->layout, counters, hits);
    return;
  }
  uint64_t writer = ep_load64(file->bytes + lane->place.writer);
  if (writer && writer == lane->ended_writer)
    return;
  bool has_ended = kill((pid_t)(writer & INT32_MAX), 0) && errno == ESRCH &&
                   !is_in_use(file, lane);
  lane->ended_writer = has_ended ? writer : 0;
  take_counts(self->records, lane->layout, (const uint64_t *)counters,
              &lane->memory);
}

static void pack_period(GString *to, enum period_cause cause, strings names) {
  g_autoptr(GString) body = g_string_new("");
  pack_number(body, cause);
  for (size_t i = 0; i < names.count; ++i)
    pack_bytes(body, names.items[i], strlen(names.items[i]));
  pack_log_record(to, LOG_PERIOD, body);
}

void begin_period(struct watch *self, enum period_cause cause, strings names) {
  g_autoptr(GPtrArray) files = list_files(self);
  hit_list hits = {0};
  for (unsigned i = 0; i < files->len; ++i) {
    struct watched_file *file = files->pdata[i];
    for (size_t j = 0; j < file->lanes.count; ++j)
      take_lane(self, file, &file->lanes.items[j], &hits);
  }
  pack_period(self->records, cause, names);

  FILE *log = fopen(self->log_path, "ae");
  if (!log || !fwrite(self->records->str, self->records->len, 1, log) ||
      fclose(log))
    fail_with(self->log_path);
  g_string_truncate(self->records, 0);
  for (size_t i = 0; i < hits.count; ++i)
    __atomic_store_n(hits.items[i], NOT_HIT, __ATOMIC_RELAXED);
  free((void *)hits.items);
}

bool has_writers(struct watch *self) {
  g_autoptr(GPtrArray) files = list_files(self);
  for (unsigned i = 0; i < files->len; ++i) {
    const struct watched_file *file = files->pdata[i];
    for (size_t j = 0; j < file->lanes.count; ++j)
      if (is_in_use(file, &file->lanes.items[j]))
        return true;
  }
  return false;
}

struct watch *start_watching(const char *folder, strings names) {
  struct watch *self = allocate(sizeof *self);
  *self = (struct watch){
      folder, g_strconcat(folder, TEST_LOG_FILE, NULL), g_string_new(""),
      g_hash_table_new(g_str_hash, g_str_equal), .modules.go_by_path = true};
  g_autoptr(GString) start =
      g_string_new_len(TEST_LOG_MAGIC, sizeof TEST_LOG_MAGIC - 1);
  pack_period(start, PROCESS_GONE, names);
  struct output_file file = create_output(self->log_path);
  fwrite(start->str, 1, start->len, file.stream);
  commit_output(&file);
  return self;
}
