#include "counts.h"

#include "values.h"

uint8_t *ep_counts_new(const struct ep_image *image) {
  uint8_t *counts = ep_os_allocate(image->counts_size);
  if (counts)
    ep_counts_clear(image, counts);
  return counts;
}

void ep_counts_clear(const struct ep_image *image, uint8_t *zeros) {
  uint8_t blank = ep_blank_byte(image, EP_COUNTERS);
  if (blank)
    memset(zeros, blank, image->parts[EP_COUNTERS].size);
}

void ep_counts_free(const struct ep_image *image, uint8_t *counts) {
  ep_os_free(counts, image->counts_size);
}

/// The first offset from `at` on whose byte is not `blank`, or else `size`.
static size_t skip_blank(const uint8_t *bytes, size_t at, size_t size,
                         uint8_t blank) {
  uint64_t word = blank ? UINT64_MAX : 0;
  while (at + 8 <= size && ep_load64(bytes + at) == word)
    at += 8;
  while (at < size && bytes[at] == blank)
    ++at;
  return at;
}

bool ep_counts_are_blank(const struct ep_image *image, const uint8_t *counts) {
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    struct ep_range range = image->parts[part];
    if (skip_blank(counts + range.offset, 0, range.size,
                   ep_blank_byte(image, part)) < range.size)
      return false;
  }
  return true;
}

static struct ep_transfer advance(struct ep_transfer t, size_t offset) {
  return (struct ep_transfer){t.mode, t.to ? t.to + offset : NULL,
                              t.from + offset,
                              t.baseline ? t.baseline + offset : NULL};
}

/// Returns the gain of one count, which the caller adds to `to`.
static uint64_t take_gain(enum ep_transfer_mode mode, uint64_t *from,
                          uint64_t base) {
  uint64_t now = __atomic_load_n(from, __ATOMIC_RELAXED);
  if (now <= base)
    return 0;
  if (mode == EP_MOVE)
    __atomic_fetch_sub(from, now - base, __ATOMIC_RELAXED);
  return now - base;
}

static void transfer_sums(struct ep_transfer t, size_t count) {
  enum { STRIDE = 16 };
  uint64_t *to = (uint64_t *)t.to, *from = (uint64_t *)t.from;
  uint64_t *baseline = (uint64_t *)t.baseline;
  for (size_t i = 0; i < count; ++i) {
    // Most counters are zero, and are passed over many at a time. One that a
    // thread raises meanwhile is simply not part of this transfer.
    if (i % STRIDE == 0 && i + STRIDE <= count) {
      uint64_t any = 0;
#pragma GCC unroll 16
      for (size_t j = 0; j < STRIDE; ++j)
        any |= from[i + j];
      if (!any) {
        i += STRIDE - 1;
        continue;
      }
    }
    if (!__atomic_load_n(&from[i], __ATOMIC_RELAXED))
      continue;
    uint64_t gain = take_gain(t.mode, &from[i], baseline ? baseline[i] : 0);
    if (gain && to)
      __atomic_fetch_add(&to[i], gain, __ATOMIC_RELAXED);
    if (gain && baseline && t.mode == EP_COMMIT)
      baseline[i] += gain;
  }
}

/// Gives the `bits` of a byte the values that they have in `pattern`.
static void set_bits(uint8_t *byte, uint8_t bits, uint8_t pattern) {
  if (pattern)
    __atomic_fetch_or(byte, bits, __ATOMIC_RELAXED);
  else
    __atomic_fetch_and(byte, (uint8_t)~bits, __ATOMIC_RELAXED);
}

/// A flag counts when it differs from `blank`.
static void transfer_flags(struct ep_transfer t, size_t size, uint8_t blank) {
  for (size_t i = 0; (i = skip_blank(t.from, i, size, blank)) < size; ++i) {
    uint8_t gain = __atomic_load_n(&t.from[i], __ATOMIC_RELAXED) ^ blank;
    if (gain && t.baseline)
      gain &= (uint8_t)~(t.baseline[i] ^ blank);
    if (!gain)
      continue;
    if (t.to)
      set_bits(&t.to[i], gain, (uint8_t)~blank);
    if (t.mode == EP_MOVE || t.mode == EP_WITHDRAW)
      set_bits(&t.from[i], gain, blank);
    if (t.baseline && t.mode == EP_COMMIT)
      set_bits(&t.baseline[i], gain, (uint8_t)~blank);
  }
}

static void transfer_site(struct ep_transfer t, unsigned slots, bool keyed) {
  struct ep_slot *to = (void *)t.to, *from = (void *)t.from;
  struct ep_slot *baseline = (void *)t.baseline;
  for (unsigned i = 0; i < slots; ++i) {
    uint64_t key =
        keyed ? __atomic_load_n(&from[i].value, __ATOMIC_RELAXED) : 0;
    if (keyed && !key)
      continue;
    // A target that has taken over a slot starts from nothing.
    uint64_t base =
        baseline && baseline[i].value == key ? baseline[i].count : 0;
    uint64_t gain = take_gain(t.mode, &from[i].count, base);
    if (!gain)
      continue;
    if (to && keyed)
      ep_site_add(to, slots, key, gain);
    else if (to)
      __atomic_fetch_add(&to[i].count, gain, __ATOMIC_RELAXED);
    if (baseline && t.mode == EP_COMMIT)
      baseline[i] = (struct ep_slot){key, base + gain};
  }
}

static void transfer_values(const struct ep_image *image,
                            struct ep_transfer t) {
  for (size_t i = 0; i < image->num_records; ++i) {
    const uint8_t *record = ep_image_record(image, i);
    if (!ep_record_has_sites(EP_RECORD, record))
      continue;
    for (unsigned kind = 0; kind < EP_VALUE_KINDS; ++kind) {
      struct ep_site_run run = ep_site_run(image, record, kind);
      size_t site_size = run.slots_per_site * sizeof(struct ep_slot);
      for (size_t site = 0; site < run.sites; ++site)
        transfer_site(advance(t, run.offset + site * site_size),
                      run.slots_per_site, kind != EP_MEMOP_SIZE);
    }
    t = advance(t, ep_block_size(image, record));
  }
}

void ep_transfer_part(const struct ep_image *image, enum ep_part part,
                      struct ep_transfer transfer, size_t size) {
  if (!size)
    return;
  if (image->has_hits && transfer.baseline && transfer.mode == EP_MOVE)
    transfer.mode = EP_COMMIT;
  if (part == EP_VALUES)
    transfer_values(image, transfer);
  else if (part == EP_BITMAP || ep_counter_size(image->version) == 1)
    transfer_flags(transfer, size, ep_blank_byte(image, part));
  else
    transfer_sums(transfer, size / 8);
}

void ep_transfer(const struct ep_image *image, struct ep_transfer transfer) {
  for (enum ep_part part = 0; part < EP_PARTS; ++part)
    ep_transfer_part(image, part, advance(transfer, image->parts[part].offset),
                     image->parts[part].size);
}
