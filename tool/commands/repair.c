// everprof repair: saves the whole profiles of a damaged file.

#include "../output.h"
#include "../profile/pieces.h"
#include "../scratch.h"

#include <inttypes.h>

static const char usage[] =
    "usage: everprof repair FILE -o OUT\n"
    "\n"
    "Copies every whole profile in a raw profile file to OUT, and says what it "
    "has\n"
    "left behind. FILE is never changed. Profiles of a second raw version or "
    "kind,\n"
    "which cannot share a file, go to OUT.2, and so on. The status is 1 if "
    "there is\n"
    "nothing to save, and 2 if a file cannot be read or written.\n"
    "\n"
    "example:\n"
    "  everprof repair app.profraw -o saved.profraw\n";

enum { MAX_VERSIONS = 16 };

static bool is_wanted(const struct piece *piece) {
  return !*piece->fault && !is_placeholder(piece);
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
  struct pieces pieces = {.reader = reader};
  for (struct piece piece; next_piece(&pieces, &piece);)
    if (is_wanted(&piece) && piece.profile.header.version == version) {
      copy_piece(reader, &piece, output.stream, &size);
      ++count;
    }
  if (reader->error)
    fail("cannot read '%s': %s", input, reader->error);
  commit_output(&output);
  say("saved %" PRIu64 " profile%s in '%s': %s, raw version %u", count,
      plural(count), path, kind_name(version), ep_raw_version(version));
}

int repair_command(int argc, char **argv) {
  static const struct option options[] = {
      {"output", required_argument, NULL, 'o'},
      {"help", no_argument, NULL, 'h'},
      {0}};
  const char *output = NULL;
  while (next_option(argc, argv, ":ho:", options, usage))
    output = optarg;
  if (optind != argc - 1 || !output)
    fail("give one profile, and -o with a name for the copy; see 'everprof "
         "repair --help'");

  static struct reader reader;
  const char *input = argv[optind];
  open_reader(&reader, input);
  uint64_t versions[MAX_VERSIONS], faults = 0;
  size_t count = 0;
  struct pieces pieces = {.reader = &reader};
  for (struct piece piece; next_piece(&pieces, &piece);) {
    if (*piece.fault && ++faults <= MAX_FAULTS_SHOWN)
      say("%s: left behind: %s", input, describe_fault(&piece));
    size_t i = 0;
    while (i < count && versions[i] != piece.profile.header.version)
      ++i;
    if (i == MAX_VERSIONS && is_wanted(&piece))
      fail("'%s' has more than %d kinds of profile, so its headers are damaged",
           input, MAX_VERSIONS);
    if (i == count && is_wanted(&piece))
      versions[count++] = piece.profile.header.version;
  }
  if (reader.error)
    fail("cannot read '%s': %s", input, reader.error);
  if (!count)
    warn("no whole profile is in '%s', so nothing was written", input);
  for (size_t i = 0; i < count; ++i)
    save(&reader, input, versions[i],
         i ? format("%s.%zu", output, i + 1) : output);
  return count ? 0 : EXIT_FINDINGS;
}
