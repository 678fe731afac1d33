#include "indexed.h"

#include "support/files.h"

struct ep_profdata open_indexed(const char *path) {
  struct bytes file;
  const char *fault = map_file(path, &file);
  if (fault)
    fail("cannot read the profile '%s': %s; name a .profdata file", path,
         fault);
  struct ep_profdata profile;
  if (!ep_open_profdata(file.start, file.size, &profile))
    fail("'%s' is not an indexed profile; make one with 'llvm-profdata merge "
         "-o app.profdata *.profraw'",
         path);
  return profile;
}
