// A saved report has no text, but a hash of each line. Those are enough for git
// to line two versions up, and to tell which new file an old one has become.

#include "baseline.h"

#include "git.h"
#include "model/versions.h"
#include "support/scratch.h"

enum { HASH_SIZE = 4 };

static const char *write_hashes(const char *path, struct bytes hashes) {
  struct output_file file = create_output(path);
  for (size_t at = 0; at + HASH_SIZE <= hashes.size; at += HASH_SIZE)
    fprintf(file.stream, "%x\n", ep_load32(hashes.start + at));
  commit_output(&file);
  return path;
}

static struct bytes bytes_of(const GString *text) {
  return (struct bytes){(const uint8_t *)text->str, text->len};
}

static bool is_same_version(const struct source_path *old,
                            const struct source_path *new) {
  const char *version =
      new->on_disk ? name_version(new->on_disk) : new->version;
  return !old->version || !version || old->version == version;
}

/// Returns false if the versions cannot be lined up.
static bool line_up(const struct source_path *old,
                    const struct source_path *new, struct change *change) {
  static const char *files[SIDES];
  if (is_same_version(old, new))
    return true;
  if (!old->line_hashes.size || !new->on_disk)
    return false;
  for (enum side side = BEFORE; side < SIDES; ++side)
    files[side] = files[side] ? files[side] : scratch_path();
  g_autoptr(GString) hashes = hash_lines(new->path);
  return compare_files(write_hashes(files[BEFORE], old->line_hashes),
                       write_hashes(files[AFTER], bytes_of(hashes)), change);
}

/// The line after a stretch.
static uint32_t end_of(struct stretch it) {
  return it.first + MAX(it.count, 1);
}

static void compare_lines(struct baseline *baseline, const struct source *old,
                          const struct source *new) {
  struct change change = {0};
  if (!line_up(old->file, new->file, &change)) {
    EP_APPEND(baseline->unmatched, new->file->name);
    return;
  }
  struct shift shift = {.source = new};
  const struct hunk *next = change.hunks.items, *end = EP_END(change.hunks);
  uint32_t distance = 0; // It may wrap around.
  for (size_t i = 0; i < old->lines.count; ++i) {
    struct line then = old->lines.items[i];
    for (; next < end && end_of(next->sides[BEFORE]) <= then.number; ++next)
      distance = end_of(next->sides[AFTER]) - end_of(next->sides[BEFORE]);
    if (next < end && next->sides[BEFORE].count &&
        next->sides[BEFORE].first <= then.number)
      continue; // It has been edited.
    uint32_t number = then.number + distance;
    size_t index = first_line_from(new, number);
    if (index == new->lines.count || new->lines.items[index].number != number ||
        !new->lines.items[index].count == !then.count)
      continue;
    add_line_range(then.count ? &shift.lost : &shift.gained,
                   (struct line_range){number, number});
    ++*(then.count ? &baseline->lost_lines : &baseline->gained_lines);
  }
  if (shift.lost.count || shift.gained.count)
    EP_APPEND(baseline->shifts, shift);
  free(change.hunks.items);
}

/// The sources that have no namesake in the baseline, by the lines that only
/// one of them has.
struct newcomers {
  EP_LIST(const struct source *) list;
  struct table owners, shared;
  size_t *votes;
};

static struct newcomers find_newcomers(const struct model *model,
                                       const struct model *old) {
  struct newcomers self = {0};
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (source_for(old, it->file))
      continue;
    g_autoptr(GString) hashes = hash_lines(it->path);
    for (size_t at = 0; at < hashes->len; at += HASH_SIZE)
      if (index_for(&self.owners, ep_load32(hashes->str + at),
                    self.list.count) != self.list.count)
        add_hash(&self.shared, ep_load32(hashes->str + at));
    EP_APPEND(self.list, it);
  }
  self.votes = ep_allocate(self.list.count, sizeof *self.votes);
  return self;
}

/// The newcomer that has most of an old source's lines, if that is half; or
/// null.
static const struct source *find_new_name(struct newcomers *self,
                                          const struct source *old) {
  struct bytes hashes = old->file->line_hashes;
  size_t best = NOT_FOUND, voters = 0;
  memset(self->votes, 0, self->list.count * sizeof *self->votes);
  for (size_t at = 0; at + HASH_SIZE <= hashes.size; at += HASH_SIZE) {
    uint32_t hash = ep_load32(hashes.start + at);
    if (!hash || find_index(self->shared, hash) != NOT_FOUND)
      continue;
    ++voters;
    size_t owner = find_index(self->owners, hash);
    if (owner != NOT_FOUND &&
        (++self->votes[owner] > (best == NOT_FOUND ? 0 : self->votes[best])))
      best = owner;
  }
  if (best == NOT_FOUND || 2 * self->votes[best] < voters)
    return NULL;
  return g_steal_pointer(&self->list.items[best]);
}

static int by_source(const void *left, const void *right) {
  return EP_COMPARE(((const struct shift *)left)->source,
                    ((const struct shift *)right)->source);
}

void compare_with_baseline(struct model *model, const struct model *old,
                           const char *name) {
  struct baseline *baseline = &model->baseline;
  baseline->name = name;
  baseline->totals = old->totals;
  struct newcomers newcomers = find_newcomers(model, old);
  for (size_t i = 0; i < old->sources.count; ++i) {
    const struct source *then = &old->sources.items[i],
                        *now = source_for(model, then->file);
    if (!now && !then->file->on_disk)
      now = find_new_name(&newcomers, then);
    if (now)
      compare_lines(baseline, then, now);
    else if (then->file->on_disk && then->totals.of[LINES].hit)
      EP_APPEND(baseline->vanished, then->file->name);
  }
  EP_SORT(baseline->shifts, by_source);
  free((void *)newcomers.list.items);
  free(newcomers.votes);
  free_table(&newcomers.owners);
  free_table(&newcomers.shared);
}
