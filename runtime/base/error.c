#include "error.h"

#define OTHER_PLACE "point LLVM_PROFILE_FILE at "

static const struct {
  const char *cause, *remedy;
} explanations[] = {
    [EP_MISSING] = {"no such file or directory",
                    OTHER_PLACE "a folder that exists or can be made"},
    [EP_EXISTS] = {"file exists", "remove it"},
    [EP_DENIED] = {"permission denied or read-only file system",
                   OTHER_PLACE "a writable folder"},
    [EP_NOT_FOLDER] = {"part of the path is not a directory",
                       OTHER_PLACE "a writable folder"},
    [EP_IS_FOLDER] = {"it is a directory",
                      "end LLVM_PROFILE_FILE with a file name"},
    [EP_BAD_NAME] =
        {"the name is too long or is not valid, or its links form a loop",
         OTHER_PLACE "a simpler path"},
    [EP_NO_SPACE] = {"no space left on device",
                     "free some, or " OTHER_PLACE "another disk"},
    [EP_TOO_BIG] = {"the file would pass the size limit",
                    "raise the limit" EP_LIMIT_HINT("ulimit -f")},
    [EP_NO_FDS] = {"too many open files",
                   "raise the limit" EP_LIMIT_HINT("ulimit -n")},
    [EP_NO_MEMORY] = {"out of memory or mappings",
                      "raise the limit" EP_LIMIT_HINT(
                          "ulimit -v, vm.max_map_count")},
    [EP_NO_READER] = {"nothing reads from the pipe",
                      "start the reader first, or use a regular file"},
    [EP_IO] = {"input/output error", OTHER_PLACE "another disk"},
    [EP_BUSY] = {"another process keeps it locked",
                 "resume or end that process"},
    [EP_UNSTABLE] = {"it keeps being replaced",
                     "put %m or %p in LLVM_PROFILE_FILE"},
    [EP_DAMAGED] = {"it is not a whole raw profile", "remove it"},
    [EP_FOREIGN] = {"it holds profiles that this one cannot share a file with",
                    "put %m in LLVM_PROFILE_FILE"},
    [EP_NO_MAP] = {"the file system refuses to map it",
                   OTHER_PLACE "a local disk"},
    [EP_NO_LOCKS] = {"the file system refuses to lock it",
                     OTHER_PLACE "a local disk"},
    [EP_STREAM] = {"it is not a regular file", OTHER_PLACE "a regular file"},
    [EP_READ_ONLY] = {"it is read-only, or another user's",
                      "remove it, or make it writable"},
    [EP_NULL] = {"it is the null device", OTHER_PLACE "a regular file"},
};

static bool is_explained(ep_error error) {
  return error > EP_OK && (size_t)error < EP_LENGTH(explanations);
}

const char *ep_cause(ep_error error) {
  return is_explained(error) ? explanations[error].cause : "system error";
}

void ep_explain(struct ep_text *text, ep_error error) {
  if (is_explained(error))
    ep_text_format(text, "%s; %s", explanations[error].cause,
                   explanations[error].remedy);
  else
    ep_text_format(text, "system error %u; " OTHER_PLACE "a local disk",
                   (unsigned)(error - EP_SYSTEM));
}
