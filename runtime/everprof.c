// The runtime as one object file.
//
// If it were several archive members, a linker could take some functions from
// it and others from stock's archive, without a word. Being one also lets
// everything but the public names be static.

#define EP_SINGLE_OBJECT

// On x86-64, instrumented code calls the runtime with values in its vector
// registers; see hooks/quick_find.c.
#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute push(__attribute__((target("no-sse"))),                \
                             apply_to = function)
#elif defined(__x86_64__)
#pragma GCC target("general-regs-only")
#endif

// NOLINTBEGIN(bugprone-suspicious-include)
#include "base/error.c"
#include "base/string.c"
#include "base/text.c"

#include "format/format.c"
#include "format/parse.c"

#include "os/zeros.c"

#include "profile/counts.c"
#include "profile/emit.c"
#include "profile/image.c"
#include "profile/import.c"
#include "profile/sink.c"
#include "profile/targets.c"
#include "profile/values.c"

#include "file/append.c"
#include "file/bundle.c"
#include "file/choice.c"
#include "file/index.c"
#include "file/lane.c"
#include "file/pattern.c"
#include "file/placeholder.c"
#include "file/publish.c"
#include "file/staging.c"
#include "file/store.c"

#include "memory/bias.c"
#include "memory/memory.c"
#include "memory/thread_lanes.c"
#include "memory/thread_table.c"
#include "memory/value_hooks.c"
#include "memory/value_lists.c"
#include "memory/writer.c"

#include "process/destination.c"
#include "process/incarnation.c"
#include "process/lock.c"
#include "process/log.c"
#include "process/process.c"

#include "module/call.c"
#include "module/claim.c"
#include "module/exchange.c"
#include "module/fork.c"
#include "module/handover.c"
#include "module/hits.c"
#include "module/lifetime.c"
#include "module/module.c"
#include "module/recording.c"
#include "module/requests.c"
#include "module/saving.c"
#include "module/threads.c"

#include "api/buffer.c"
#include "api/control.c"
#include "api/extensions.c"
#include "api/internals.c"
#include "api/paths.c"
#include "api/sections.c"
#include "api/tests.c"

#include "hooks/find_lane.c"
#include "hooks/quick_find.c"

#ifdef _WIN32
#include "memory/switch_by_moving.c"
#include "os/windows/exports.c"
#include "os/windows/file.c"
#include "os/windows/lifetime.c"
#include "os/windows/lock.c"
#include "os/windows/memory.c"
#include "os/windows/module.c"
#include "os/windows/path.c"
#include "os/windows/process.c"
#include "os/windows/stream.c"
#else
#include "memory/switch_in_place.c"
#include "os/linux/environment.c"
#include "os/linux/error.c"
#include "os/linux/file.c"
#include "os/linux/fork.c"
#include "os/linux/lifetime.c"
#include "os/linux/loader.c"
#include "os/linux/lock.c"
#include "os/linux/memory.c"
#include "os/linux/module.c"
#include "os/linux/path.c"
#include "os/linux/process.c"
#include "os/linux/socket.c"
#include "os/linux/stack.c"
#include "os/linux/stream.c"
#include "os/linux/thread.c"
#endif
// NOLINTEND(bugprone-suspicious-include)

#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute pop
#endif
