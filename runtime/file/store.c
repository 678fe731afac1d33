#include "store.h"

enum { MAX_ATTEMPTS = 64, MAX_SIBLINGS = 4096, MAX_ASIDE = 1000 };

/// One attempt to claim a lane at store->path.
struct attempt {
  struct ep_filler filler;
  struct ep_store *store;
  const struct ep_image *image;
  struct ep_claim_terms terms;
  struct ep_lane *lane;
  bool made_empty_file;
};

static ep_error fill_new_file(struct ep_filler *filler, struct ep_file *file) {
  struct attempt *self = (struct attempt *)filler;
  (void)file; // It is the lane's.
  return ep_lane_append(self->lane, self->image, 0, false,
                        ep_store_buffer(self->store));
}

static ep_error follow_links(struct ep_store *store) {
  return ep_os_follow_links(store->path, store->publisher.scratch);
}

static ep_error open_existing(struct ep_store *store, struct ep_file *file) {
  return ep_os_open(store->path, EP_OPEN_EXISTING, file);
}

static ep_error lock(struct ep_store *store, struct ep_file *file) {
  (void)store;
  return ep_os_lock_file(file);
}

/// Repeats one of those two while the file is busy, but not for long.
static ep_error wait_to(ep_error (*step)(struct ep_store *, struct ep_file *),
                        struct attempt *self) {
  enum { LEAST_PAUSE = 50, MOST_PAUSE = 20000, SHARE_OF_WAIT = 16 };
  struct ep_store *store = self->store;
  struct ep_file *file = &self->lane->file;
  ep_error error = step(store, file);
  if (error != EP_BUSY || self->terms.is_hasty ||
      ep_same_file(store->stuck, file->id))
    return error;
  // The sum of the pauses ends the wait if the clock does not.
  uint64_t start = ep_os_milliseconds(), slept = 0;
  do {
    // Many that wait must not take the processor from the one that works.
    unsigned pause = ep_min(LEAST_PAUSE + slept / SHARE_OF_WAIT, MOST_PAUSE);
    ep_os_sleep(pause);
    slept += pause;
    error = step(store, file);
  } while (error == EP_BUSY &&
           ep_os_milliseconds() - start < EP_LOCK_WAIT_MILLISECONDS &&
           slept < EP_LOCK_WAIT_MILLISECONDS * UINT64_C(1000));
  return error;
}

/// Waits for as long as others take turns to add lanes.
static ep_error wait_for_turn(struct attempt *self) {
  const struct ep_file *file = &self->lane->file;
  ep_error error = lock(self->store, &self->lane->file);
  uint64_t size = 0, before = UINT64_MAX;
  while (error == EP_BUSY && !ep_os_size(file, &size) && size != before) {
    before = size;
    error = wait_to(lock, self);
  }
  return error;
}

/// Puts a new file in the place of the locked one, which no one is using.
static ep_error replace_file(struct attempt *self) {
  struct ep_store *store = self->store;
  struct ep_file *file = &self->lane->file, old = *file;
  EP_TRY(follow_links(store));
  ep_error error =
      ep_publish_over(&store->publisher, store->path, &self->filler, file);
  if (!error) {
    store->held = *file;
    ep_os_close(&old);
    return EP_OK;
  }
  *file = old;
  if (error == EP_NO_SPACE || error == EP_TOO_BIG || error == EP_IO)
    return error;

  // The file is writable but its name is not: it is a mount point, say, or this
  // is Windows, where an open file cannot be replaced.
  EP_TRY(ep_index_empty(&store->index, file, self->image->version));
  return ep_lane_append(self->lane, self->image, 0, true,
                        ep_store_buffer(store));
}

/// Renames the locked file to a name that no *.profraw matches.
static ep_error set_aside(struct ep_store *store) {
  EP_TRY(follow_links(store));
  for (unsigned number = 1; number <= MAX_ASIDE; ++number) {
    struct ep_text aside = EP_TEXT(store->aside);
    ep_text_format(&aside, number > 1 ? "%s.damaged%u" : "%s.damaged",
                   store->path, number);
    struct ep_file_id id;
    if (!aside.cut && ep_os_identify(aside.chars, &id) == EP_MISSING) {
      if (ep_os_rename(store->path, aside.chars))
        break;
      return EP_OK;
    }
  }
  store->aside[0] = '\0';
  return EP_DAMAGED;
}

/// LLVM makes one trace of all the time stamps in a file; and without locks,
/// processes cannot take turns.
static bool needs_file_per_process(const struct attempt *self) {
  return self->image->version & EP_KIND_TEMPORAL || self->lane->file.lockless;
}

static ep_error join_file(struct attempt *self) {
  struct ep_index *index = &self->store->index;
  // LLVM would take every profile in a file for the kind of the first.
  if (index->version && index->version != self->image->version)
    return EP_FOREIGN;
  if (needs_file_per_process(self) && index->has_others)
    return self->lane->file.lockless ? EP_NO_LOCKS : EP_FOREIGN;
  // Without locks, an empty file may be one that its maker is about to fill.
  if (self->lane->file.lockless && !index->end && !self->made_empty_file &&
      self->terms.policy == EP_JOIN)
    return EP_NO_LOCKS;

  return ep_choose_lane(self->lane, self->image, index, self->terms.holds,
                        ep_store_buffer(self->store));
}

/// Returns EP_UNSTABLE to ask for another attempt.
static ep_error use_locked_file(struct attempt *self) {
  struct ep_store *store = self->store;
  struct ep_file *file = &self->lane->file;
  struct ep_file_id id;
  ep_error error = ep_os_identify(store->path, &id);
  if (error == EP_MISSING || (!error && !ep_same_file(id, file->id)))
    return EP_UNSTABLE;
  EP_TRY(error);

  ep_error contents = ep_index_update(&store->index, file);
  if (contents && contents != EP_DAMAGED && contents != EP_FOREIGN)
    return contents;

  // A lane of ours means that this run has been here: before a dlclose, say.
  bool stale = self->terms.policy == EP_REPLACE && !store->index.has_ours &&
               (contents || store->index.end);
  bool damaged = contents == EP_DAMAGED && self->terms.policy != EP_ONLY;
  if (stale || damaged) {
    error = ep_os_check_unused(file);
    if (!error && stale)
      return replace_file(self);
    if (!error)
      return set_aside(store) ? EP_DAMAGED : EP_UNSTABLE;
    if (error != EP_BUSY)
      return error;
  }
  return contents ? contents : join_file(self);
}

static ep_error attempt_claim(struct attempt *self) {
  struct ep_store *store = self->store;
  struct ep_file *file = &self->lane->file;
  *self->lane =
      (struct ep_lane){.is_shared = self->terms.is_shared, .is_first = true};
  ep_error error = wait_to(open_existing, self);
  struct ep_file_id id;
  if (error == EP_DENIED && !ep_os_identify(store->path, &id))
    return EP_READ_ONLY;
  if (error == EP_MISSING && self->terms.policy != EP_ONLY) {
    EP_TRY(follow_links(store));
    error = ep_publish_new(&store->publisher, store->path, &self->filler, file);
    if (error != EP_EXISTS && error != EP_UNSTABLE)
      return error;
    self->made_empty_file = error == EP_UNSTABLE;
    self->terms.policy = EP_JOIN; // Whoever made it is no earlier run.
    return EP_UNSTABLE;
  }
  EP_TRY(error);

  store->held = *file;
  __atomic_store_n(&store->holds_file, true, __ATOMIC_RELEASE);
  error = wait_for_turn(self);
  if (!error) {
    error = use_locked_file(self);
    // Closing would not do: a mapping keeps this lock as it keeps a lane's.
    ep_error unlocked = ep_os_unlock_file(file);
    error = error ? error : unlocked;
  }
  store->holds_file = false;
  if (error)
    ep_os_close(file);
  return error;
}

void ep_store_recover(struct ep_store *store) {
  if (store->holds_file) {
    ep_os_unlock_file(&store->held);
    ep_os_close(&store->held);
  }
  ep_store_forget(store);
}

void ep_store_forget(struct ep_store *store) {
  store->holds_file = false;
  // Its list may be half freed, and is better leaked.
  store->index = (struct ep_index){0};
}

/// Sets store->path to "name.TAG.ext", or "name.TAG-N.ext" from the second on.
/// The tag is the same for all who could share that file.
static ep_error name_sibling(struct attempt *self, const char *path,
                             unsigned number) {
  uint64_t tag = needs_file_per_process(self)          ? ep_os_process_token()
                 : ep_image_is_correlated(self->image) ? self->image->identity
                                                       : 0;
  uint32_t hash = (uint32_t)ep_hash(ep_hash(0, tag), self->image->version);
  const char *dot = strrchr(path + ep_folder_length(path), '.');
  size_t stem = dot ? (size_t)(dot - path) : strlen(path);

  struct ep_text sibling = EP_TEXT(self->store->path);
  ep_text_append(&sibling, path, stem);
  ep_text_add(&sibling, ".");
  ep_text_hex(&sibling, (const uint8_t *)&hash, sizeof hash);
  if (number > 1)
    ep_text_format(&sibling, "-%u", number);
  ep_text_add(&sibling, path + stem);
  return sibling.cut ? EP_BAD_NAME : EP_OK;
}

static bool calls_for_sibling(ep_error error) {
  return error == EP_FOREIGN || error == EP_DAMAGED || error == EP_BUSY ||
         error == EP_NO_LOCKS || error == EP_READ_ONLY;
}

ep_error ep_store_claim(struct ep_store *store, const struct ep_image *image,
                        const char *path, struct ep_claim_terms terms,
                        struct ep_claim *claim) {
  struct attempt self = {.filler = {fill_new_file},
                         .store = store,
                         .image = image,
                         .terms = terms,
                         .lane = &claim->lane};
  *claim = (struct ep_claim){0};
  store->aside[0] = '\0';
  struct ep_text first = EP_TEXT(store->path);
  ep_text_add(&first, path);

  for (unsigned sibling = 1;; ++sibling) {
    ep_error error = EP_UNSTABLE;
    for (unsigned i = 0; i < MAX_ATTEMPTS && error == EP_UNSTABLE; ++i)
      error = attempt_claim(&self);
    if (error == EP_BUSY && !terms.is_hasty)
      store->stuck = claim->lane.file.id;
    if (!calls_for_sibling(error) || terms.policy == EP_ONLY ||
        sibling > MAX_SIBLINGS)
      return error;
    if (!claim->sibling_reason)
      claim->sibling_reason = error;
    self.terms.policy = EP_JOIN;
    EP_TRY(name_sibling(&self, path, sibling));
  }
}
