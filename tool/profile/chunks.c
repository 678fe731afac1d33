#include "chunks.h"

#include "contents.h"

#include <inttypes.h>

/// Between the raw version and the lowest flag that LLVM has.
#define UNKNOWN_FLAGS UINT64_C(0x007fffff00000000)

/// The first offset in [from, to) at which a profile starts, or else `to`.
/// After a write that was cut short, the next can start at any byte.
static uint64_t find_header(struct reader *reader, uint64_t from, uint64_t to) {
  return find_word(reader, from, to, EP_RAW_MAGIC);
}

static const char *identify(const uint8_t *bytes) {
  static const struct {
    const char *magic, *name;
  } known[] = {
      {"\xfflprofi\x81", "an indexed profile, which is for llvm-cov and clang"},
      {"\xfflprofr\x81",
       "a big-endian raw profile, which everprof cannot read"},
      {"\x81Rforpl\xff", "a 32-bit raw profile, which everprof cannot read"},
      {"\177ELF", "an ELF file, which is for 'everprof doctor'"},
      {"MZ", "a Windows binary, which is for 'everprof doctor'"},
      {"adcg", "gcov's data"},
      {"\x1f\x8b", "compressed with gzip"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(known); ++i)
    if (!memcmp(bytes, known[i].magic, strlen(known[i].magic)))
      return known[i].name;
  return "no raw profile: it lacks the magic number";
}

static bool check_header(struct reader *reader, struct chunk *chunk) {
  struct ep_profile *profile = &chunk->profile;
  uint64_t magic = EP_RAW_MAGIC, left = reader->size - profile->offset;
  const uint8_t *bytes = peek(reader, profile->offset, 16);
  if (!left)
    return reject(chunk, NULL,
                  "is empty, as when a program on stock's runtime is killed");
  if (memcmp(bytes, &magic, ep_min(left, 8)) != 0)
    return *bytes ? reject(chunk, NULL, "is %s", identify(bytes))
                  : reject(chunk, NULL,
                           "starts with zeros, where a header should be");

  uint64_t version = left < 16 ? EP_OLDEST_RAW : ep_load64(bytes + 8);
  uint32_t raw = ep_raw_version(version);
  if (raw < EP_OLDEST_RAW || raw > EP_NEWEST_RAW)
    return reject(chunk, "header",
                  "has raw version %" PRIu32 "; everprof knows %d to %d", raw,
                  EP_OLDEST_RAW, EP_NEWEST_RAW);
  uint64_t size =
      ep_layout_of(&(struct ep_header){.version = version}).build_ids;
  uint64_t limit = find_header(reader, profile->offset + 1,
                               profile->offset + ep_min(left, size));
  if (limit < profile->offset + size)
    return reject_as_cut(chunk, "header", limit, profile->offset + size, true);
  if (!ep_header_decode(&profile->header, peek(reader, profile->offset, size),
                        size))
    return reject(chunk, "header",
                  "has sizes in its header that no file could have");
  if (version & UNKNOWN_FLAGS ||
      (version & EP_KIND_DEBUG_CORRELATED && profile->header.num_records))
    return reject(chunk, "header",
                  "has flags in its version that no LLVM would give it");
  profile->layout = ep_layout_of(&profile->header);
  return true;
}

static const char *section_at(const struct ep_profile *profile,
                              uint64_t offset) {
  const struct ep_layout *at = &profile->layout;
  const struct {
    uint64_t end;
    const char *name;
  } sections[] = {
      {at->records, "build IDs"},
      {at->padding, "function records"},
      {at->counters, "padding before the counters"},
      {at->bitmap, "counters"},
      {at->names, "MC/DC bitmap"},
      {at->vtables, "names"},
      {at->vtable_names, "vtables"},
      {at->values, "vtable names"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sections); ++i)
    if (offset - profile->offset < sections[i].end)
      return sections[i].name;
  return "value data";
}

static ep_error read_from_source(struct ep_source *source, uint64_t offset,
                                 void *to, size_t size) {
  memcpy(to, peek((struct reader *)source->context, offset, size), size);
  return EP_OK;
}

static bool check_profile(const struct chunks *chunks, struct chunk *chunk) {
  struct reader *reader = chunks->reader;
  struct ep_profile *profile = &chunk->profile;
  if (!check_header(reader, chunk))
    return false;
  struct ep_source source = {read_from_source, reader, reader->size};
  bool labelled = !ep_read_label(&source, profile) && profile->label.magic;

  // The profile ends early if the file does, or if another one begins; but a
  // placeholder may hide others.
  uint64_t end =
      profile->offset +
      (labelled ? ep_min(profile->length, INT64_MAX) : profile->layout.values);
  uint64_t limit =
      labelled && (chunks->quick || is_placeholder(chunk))
          ? ep_min(end, reader->size)
          : find_header(reader, profile->offset + 1,
                        labelled ? ep_min(end, reader->size) : reader->size);
  bool lacks_data = limit < profile->offset + profile->layout.values;
  if (limit < end && (labelled || lacks_data))
    return reject_as_cut(chunk, section_at(profile, limit), limit, end,
                         !labelled && profile->header.version & EP_KIND_IR);
  if (chunks->quick)
    return labelled || check_values(reader, chunk, limit);
  return check_contents(reader, chunk) && check_values(reader, chunk, limit);
}

bool next_chunk(struct chunks *chunks, struct chunk *chunk) {
  struct reader *reader = chunks->reader;
  uint64_t at =
      chunks->begun ? skip_bytes(reader, chunks->next, reader->size, 0) : 0;
  if ((chunks->begun && at >= reader->size) || reader->error)
    return false;
  chunks->begun = true;
  *chunk = (struct chunk){.profile.offset = at};
  if (!check_profile(chunks, chunk))
    chunk->profile.length =
        find_header(reader, ep_min(at + 1, reader->size), reader->size) - at;
  chunks->next = at + chunk->profile.length;
  return !reader->error;
}

const char *describe_fault(const struct chunk *chunk) {
  uint64_t at = chunk->profile.offset;
  if (chunk->section)
    return g_strdup_printf("the profile at byte %" PRIu64 " %s", at,
                           chunk->fault);
  return at ? g_strdup_printf("what is at byte %" PRIu64 " %s", at,
                              chunk->fault)
            : g_strdup_printf("the file %s", chunk->fault);
}

const char *kind_name(uint64_t version) {
  return version & EP_KIND_TEMPORAL            ? "temporal"
         : version & EP_KIND_CONTEXT_SENSITIVE ? "context-sensitive PGO"
         : version & EP_KIND_IR                ? "PGO"
         : version & EP_KIND_BYTE_COVERAGE     ? "single-byte coverage"
                                               : "coverage";
}

void copy_chunk(struct reader *reader, const struct chunk *chunk, FILE *to,
                uint64_t *size) {
  // A lane that starts on a page can be recorded in again.
  const struct ep_profile *profile = &chunk->profile;
  for (; *size % (profile->label.magic ? 4096 : 8); ++*size)
    putc(0, to);
  for (uint64_t done = 0, step; done < profile->length; done += step) {
    step = ep_min(profile->length - done, READER_WINDOW);
    fwrite(peek(reader, profile->offset + done, step), 1, step, to);
  }
  *size += profile->length;
}
