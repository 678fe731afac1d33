// libFuzzer target for the parsers of the `everprof` command: of profiles, of
// logs of tests, of archives, and of what LLVM does not read for it in ELF and
// PE files. report_fuzzer.c has those of coverage.

#include "binary/archive.h"
#include "binary/instrumentation.h"
#include "diagnose/derived_lines.h"
#include "profile/modules.h"
#include "profile/test_log.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool condition) {
  if (!condition)
    abort();
}

/// Counts the whole profiles and the faults, and copies the former.
static void divide(int fd, FILE *copy, size_t *whole, size_t *faults) {
  static struct reader reader;
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  require(!open_reader(&reader, path));
  uint64_t size = 0, end = 0;
  struct chunks chunks = {.reader = &reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);) {
    require(chunk.profile.offset >= end &&
            (chunk.profile.length || !reader.size));
    end = chunk.profile.offset + chunk.profile.length;
    require(end <= reader.size);
    ++*(*chunk.fault ? faults : whole);
    if (copy && !*chunk.fault)
      copy_chunk(&reader, &chunk, copy, &size);
  }

  static struct modules modules;
  chunks = (struct chunks){.reader = &reader, .quick = true};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);)
    if (!*chunk.fault)
      module_of(&modules, &reader, &chunk.profile, "");
  close_reader(&reader);
}

static void parse_as_profile(struct bytes file) {
  int input = memfd_create("input", 0), output = memfd_create("output", 0);
  FILE *copy = fdopen(output, "w");
  require(copy && write(input, file.start, file.size) == (ssize_t)file.size);
  size_t whole = 0, faults = 0, saved = 0, new_faults = 0;
  divide(input, copy, &whole, &faults);
  // A repaired file needs no repair.
  require(!fflush(copy));
  divide(output, NULL, &saved, &new_faults);
  require(saved == whole && (!new_faults || !whole));
  fclose(copy);
  close(input);
}

/// Puts the checksums right, so that a change reaches the records.
static GString *mend_log(struct bytes rest) {
  GString *log = g_string_new_len(TEST_LOG_MAGIC, sizeof TEST_LOG_MAGIC - 1);
  take_bytes(&rest, log->len);
  struct {
    uint32_t kind, size, checksums[2];
  } header;
  while (READ(take_bytes(&rest, sizeof header), 0, &header)) {
    struct bytes body = take_bytes(&rest, MIN(header.size, rest.size));
    pack_log_record(log, header.kind,
                    &(GString){(char *)body.start, .len = body.size});
  }
  return log;
}

static void parse_as_log(struct bytes file) {
  g_autoptr(GString) mended = mend_log(file);
  int fd = memfd_create("log", 0);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  require(write(fd, mended->str, mended->len) == (ssize_t)mended->len);
  struct test_log log;
  read_test_log(path, &(struct modules){0}, &log);
  struct sums sums = {0};
  use_gains(whole_log(&log), (struct gain_use){.sums = &sums});
  use_gains(whole_log(&log), (struct gain_use){.rest = &sums});
  free_sums(&sums);
  free_test_log(&log);
  close(fd);
}

/// Takes the whole file for each section in turn.
static void parse_as_binary(struct bytes file) {
  struct section sections[] = {
      {".text"},   {".rodata"},         {".rdata"},          {".comment"},
      {".evprf1"}, {"__llvm_prf_cnts"}, {"__llvm_prf_data"}, {"__llvm_covfun"}};
  for (size_t i = 0; i < G_N_ELEMENTS(sections); ++i)
    sections[i] = (struct section){sections[i].name, 0, file.size, file.start};
  struct symbol symbols[] = {{EP_QUOTE(EP_COUNTER_BIAS), 8, true}};
  struct object object = {.file = file,
                          .container = container_of(file),
                          .sections = {sections, G_N_ELEMENTS(sections)},
                          .symbols = {symbols, 1}};
  gather_instrumentation(&object, &(struct instrumentation){0});
  gather_line_notes(&object, &(struct line_notes){0});

  struct archive archive = {.file = file};
  for (struct member member;
       object.container == ARCHIVE && next_member(&archive, &member);)
    require(!member.contents.start ||
            fits((uint64_t)(member.contents.start - file.start),
                 member.contents.size, file.size));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  parse_as_profile((struct bytes){bytes, size});
  parse_as_log((struct bytes){bytes, size});
  parse_as_binary((struct bytes){bytes, size});
  return 0;
}
