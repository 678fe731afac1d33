// everprof repair: saves the whole profiles of a damaged file.

#include "commands.h"

#include "profile/chunks.h"
#include "support/scratch.h"
#include "support/terminal.h"

#include <inttypes.h>

static const struct usage usage = {
    .arguments = "FILE -o OUT",
    .summary =
        "Copies every whole profile in a raw profile file to OUT, and says "
        "what\n"
        "it has left behind. FILE is never changed. Profiles of a second "
        "version\n"
        "or kind, which cannot share a file, go to OUT.2, and so on. The "
        "status\n"
        "is 1 if there is nothing to save, and 2 if a file cannot be used.",
    .examples = "  everprof repair app.profraw -o saved.profraw"};

enum { MAX_VERSIONS = 16 };

static bool is_wanted(const struct chunk *chunk) {
  return !*chunk->fault && !is_placeholder(chunk);
}

static void save(struct reader *reader, const char *input, uint64_t version,
                 const char *path) {
  struct stat status;
  if (!stat(path, &status) && status.st_dev == reader->status.st_dev &&
      status.st_ino == reader->status.st_ino)
    fail("'%s' is the input, which is never changed; give another name to -o",
         path);

  struct output_file output = create_output(path);
  uint64_t count = 0, size = 0;
  struct chunks chunks = {.reader = reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);)
    if (is_wanted(&chunk) && chunk.profile.header.version == version) {
      copy_chunk(reader, &chunk, output.stream, &size);
      ++count;
    }
  if (reader->error)
    fail("cannot read '%s': %s", input, reader->error);
  commit_output(&output);
  say("saved %" PRIu64 " profile%s in '%s': %s, raw version %u", count,
      plural(count), path, kind_name(version), ep_raw_version(version));
}

int repair_command(char **argv) {
  const char *output = NULL;
  const struct option options[] = {{"output", "OUT", "the name of the copy",
                                    set_text, (void *)&output, .letter = 'o'},
                                   {0}};
  strings arguments = parse_options(argv, &usage, options).arguments;
  if (arguments.count != 1 || !output)
    fail("give one profile, and -o with a name for the copy; see 'everprof "
         "repair --help'");

  static struct reader reader;
  const char *input = *arguments.items;
  open_reader(&reader, input);
  uint64_t versions[MAX_VERSIONS], faults = 0;
  size_t count = 0;
  struct chunks chunks = {.reader = &reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);) {
    if (*chunk.fault && ++faults <= MAX_FAULTS_SHOWN)
      say("%s: left behind: %s", input, describe_fault(&chunk));
    size_t i = 0;
    while (i < count && versions[i] != chunk.profile.header.version)
      ++i;
    if (i == MAX_VERSIONS && is_wanted(&chunk))
      fail("'%s' has more than %d kinds of profile, so its headers are damaged",
           input, MAX_VERSIONS);
    if (i == count && is_wanted(&chunk))
      versions[count++] = chunk.profile.header.version;
  }
  if (reader.error)
    fail("cannot read '%s': %s", input, reader.error);
  if (!count)
    warn("no whole profile is in '%s', so nothing was written", input);
  for (size_t i = 0; i < count; ++i)
    save(&reader, input, versions[i],
         i ? g_strdup_printf("%s.%zu", output, i + 1) : output);
  return count ? 0 : EXIT_FINDINGS;
}
