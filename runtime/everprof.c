// The runtime as one object file.
//
// If it were several archive members, a linker could take some functions from
// it and others from stock's archive, without a word. Being one also lets
// everything but the public names be static.

#define EP_SINGLE_OBJECT

// NOLINTBEGIN(bugprone-suspicious-include)
#include "api/buffer.c"
#include "api/control.c"
#include "api/extensions.c"
#include "api/paths.c"
#include "api/sections.c"
#include "base/error.c"
#include "base/text.c"
#include "counts.c"
#include "cover.c"
#include "destination.c"
#include "emit.c"
#include "format/format.c"
#include "format/parse.c"
#include "image.c"
#include "import.c"
#include "index.c"
#include "lane.c"
#include "log.c"
#include "module.c"
#include "pattern.c"
#include "process.c"
#include "publish.c"
#include "recording.c"
#include "requests.c"
#include "sink.c"
#include "store.c"
#include "targets.c"
#include "thread_table.c"
#include "threads.c"
#include "value_hooks.c"
#include "values.c"
#include "writer.c"

#ifdef _WIN32
#include "os/pe_exports.c"
#include "os/pe_lifetime.c"
#include "os/pe_module.c"
#include "os/windows_file.c"
#include "os/windows_lock.c"
#include "os/windows_memory.c"
#include "os/windows_path.c"
#include "os/windows_process.c"
#include "os/windows_stream.c"
#include "os/windows_string.c"
#include "switch_by_moving.c"
#else
#include "os/elf_lifetime.c"
#include "os/elf_module.c"
#include "os/posix_file.c"
#include "os/posix_lock.c"
#include "os/posix_memory.c"
#include "os/posix_process.c"
#include "os/posix_stream.c"
#include "os/posix_thread.c"
#include "switch_in_place.c"
#endif
// NOLINTEND(bugprone-suspicious-include)
