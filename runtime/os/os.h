// Everything that the portable core asks of the operating system and of the
// object format. A back end implements this header, and calls nothing in the
// core but what it has been handed. Unless a function says otherwise, it runs
// none of the program's code, and is safe in a signal handler.

#ifndef EVERPROF_OS_H
#define EVERPROF_OS_H

#include "../base/error.h"
#include "../format/locks.h"

//===-- Files -------------------------------------------------------------===//

struct ep_file_id {
  uint64_t device, inode;
};

static inline bool ep_same_file(struct ep_file_id a, struct ep_file_id b) {
  return a.device == b.device && a.inode == b.inode;
}

/// An open file. None outlives the runtime call that opened it.
struct ep_file {
  struct ep_file_id id;
  /// Set once the file system has refused a lock; locks then always succeed.
  bool lockless;
  /// The handle is the program's, and other processes may share it.
  bool is_borrowed;
  /// Where closing is not enough: the number of the lane to unlock, plus 1.
  uint32_t locked_lane;
  uint64_t solid_size; ///< Its size when opened, if it had no holes; else 0.
  uint64_t size_limit; ///< Nothing can be written beyond this.
  intptr_t handle, second_handle; ///< The back end's own.
};

enum ep_open_mode {
  EP_OPEN_EXISTING, ///< A regular file; else EP_STREAM, EP_NULL or the like.
  EP_OPEN_NEW,      ///< EP_EXISTS if the name is taken.
  EP_OPEN_UNNAMED,  ///< In the folder `path`; gone unless ep_os_name is called.
  EP_OPEN_STREAM,   ///< For ep_os_send, to a pipe or device that exists.
  EP_OPEN_LOG,      ///< For ep_os_send, to the end of a file; creates it.
};

/// EP_BUSY, with the file's `id` set, if another program will not share it.
EP_PRIVATE ep_error ep_os_open(const char *path, enum ep_open_mode mode,
                               struct ep_file *file);
EP_PRIVATE ep_error ep_os_close(struct ep_file *file);
EP_PRIVATE ep_error ep_os_name(struct ep_file *unnamed, const char *path);
EP_PRIVATE ep_error ep_os_size(const struct ep_file *file, uint64_t *size);

/// These transfer every byte, or fail.
EP_PRIVATE ep_error ep_os_read(const struct ep_file *file, uint64_t offset,
                               void *to, size_t size);
EP_PRIVATE ep_error ep_os_write(const struct ep_file *file, uint64_t offset,
                                const void *from, size_t size);
EP_PRIVATE ep_error ep_os_write_zeros(const struct ep_file *file, uint64_t from,
                                      uint64_t to);
/// Makes bytes that exist zeros, and takes no more of the disk if it can.
EP_PRIVATE ep_error ep_os_clear(const struct ep_file *file, uint64_t from,
                                uint64_t to);
/// Writes in sequence. Gives up if the reader stalls, and raises no signal.
EP_PRIVATE ep_error ep_os_send(const struct ep_file *file, const void *from,
                               size_t size);
EP_PRIVATE struct ep_file ep_os_standard_error(void);

/// Allocates disk blocks for a range, extending the file with zeros.
EP_PRIVATE ep_error ep_os_reserve(const struct ep_file *file, uint64_t offset,
                                  uint64_t size);
EP_PRIVATE ep_error ep_os_truncate(const struct ep_file *file, uint64_t size);
/// Where a file system may lose or reorder writes that no one has flushed,
/// flushes them. Elsewhere it does nothing.
EP_PRIVATE ep_error ep_os_settle(const struct ep_file *file);
/// Waits until a file or folder is on stable storage.
EP_PRIVATE ep_error ep_os_sync(const char *path);

/// Sets `id` for anything that exists, but succeeds only for a regular file.
EP_PRIVATE ep_error ep_os_identify(const char *path, struct ep_file_id *id);
/// The folder that absolute paths start from, or zeros if there is no telling.
EP_PRIVATE struct ep_file_id ep_os_root(void);
EP_PRIVATE ep_error ep_os_rename(const char *from, const char *to);
EP_PRIVATE ep_error ep_os_remove(const char *path);
EP_PRIVATE ep_error ep_os_make_folder(const char *path, unsigned mode);
/// Follows symbolic links in the last part of `path`, even dangling ones.
/// Both arrays hold EP_PATH_MAX characters.
EP_PRIVATE ep_error ep_os_follow_links(char *path, char *scratch);

/// A FILE of the program's, in a form that any module can use.
struct ep_stdio {
  void *stream;
  intptr_t handle; ///< The back end's own.
};

/// Fails unless it is a regular file. The functions above take `path` to it for
/// as long as the program keeps it open, if possible without opening anything.
EP_PRIVATE ep_error ep_os_stdio_path(struct ep_stdio stdio,
                                     struct ep_text *path,
                                     struct ep_file_id *id);
// These two run libc's code, and perhaps the program's. Hold no lock.
EP_PRIVATE struct ep_stdio ep_os_stdio_share(void *stdio);
EP_PRIVATE ep_error ep_os_stdio_append(void *stream, const void *from,
                                       size_t size);

//===-- Locks: none waits; each returns EP_BUSY instead -------------------===//

/// Guards the structure of a file: claiming, appending and replacing.
EP_PRIVATE ep_error ep_os_lock_file(struct ep_file *file);
EP_PRIVATE ep_error ep_os_unlock_file(struct ep_file *file);

/// What the back end has found out about the locks of the last file system.
struct ep_lock_probe {
  uint64_t device; ///< Plus 1.
  bool mapping_keeps_lock;
};

/// Has it keep that in `probe`, which starts as zeros, so that the modules of a
/// process need not each find it out.
EP_PRIVATE void ep_os_share_probe(struct ep_lock_probe *probe);

/// Held until the file is closed, and its mappings and lock keeper are gone.
EP_PRIVATE ep_error ep_os_lock_lane(struct ep_file *file, uint64_t offset);
/// The same, but others may do so too. It replaces this file's own lock there.
EP_PRIVATE ep_error ep_os_share_lane(struct ep_file *file, uint64_t offset);
/// EP_BUSY if anyone holds a lane of the file.
EP_PRIVATE ep_error ep_os_check_unused(struct ep_file *file);
/// Where a mapping does not keep lane locks alive, makes something that does.
/// Sets `lock_keeper` to null elsewhere; dropping that does nothing.
EP_PRIVATE ep_error ep_os_keep_locks(struct ep_file *file, void **lock_keeper);
EP_PRIVATE void ep_os_release_locks(void *lock_keeper);

//===-- Memory ------------------------------------------------------------===//

EP_PRIVATE size_t ep_os_page_size(void);
/// How many bytes of addresses the process may have.
EP_PRIVATE uint64_t ep_os_address_limit(void);

/// Maps anywhere, and sets `address`.
EP_PRIVATE ep_error ep_os_map(const struct ep_file *file, uint64_t offset,
                              size_t size, void **address);

/// Both return zeros or null. Forked children share the second's memory.
EP_PRIVATE void *ep_os_allocate(size_t size);
EP_PRIVATE void *ep_os_allocate_shared(size_t size);
/// Zeros again in the child of any fork, but not of vfork. Null if there is no
/// such memory.
EP_PRIVATE void *ep_os_allocate_wiped(size_t size);
/// Undoes any mapping or allocation. Ignores null.
EP_PRIVATE void ep_os_free(void *address, size_t size);
EP_PRIVATE ep_error ep_os_sync_mapping(void *address, size_t size);

/// Memory that the program can pass to free, or null. Hold no lock.
EP_PRIVATE void *ep_os_malloc(size_t size);
/// Tells a sanitizer, which cannot see the runtime at work, that bytes for the
/// program to read have been written.
EP_PRIVATE void ep_os_hand_over(const void *address, size_t size);

// These exist only if EP_OS_CAN_REMAP. The first two replace what is mapped.
EP_PRIVATE ep_error ep_os_map_over(const struct ep_file *file, uint64_t offset,
                                   size_t size, void *address);
EP_PRIVATE ep_error ep_os_map_zeros_over(size_t size, void *address);
/// A second mapping of the same part of a file, or null. It replaces what is at
/// `place`, unless that is null.
EP_PRIVATE void *ep_os_map_again(void *address, size_t size, void *place);

//===-- The process -------------------------------------------------------===//

EP_PRIVATE uint32_t ep_os_pid(void);
/// The process ID in the low half, and in the high half bits that tell this
/// process from an earlier one with that ID.
EP_PRIVATE uint64_t ep_os_process_token(void);
/// Tells a living thread from the others, and is the same after a fork.
EP_PRIVATE uintptr_t ep_os_thread(void);
/// Whether such a thread is gone, on a system that can end one anywhere.
EP_PRIVATE bool ep_os_thread_was_ended(uintptr_t thread);
/// Takes the kernel's ID of a thread, which is never 0 or UINT32_MAX. Safe to
/// call with signals not held.
EP_PRIVATE bool ep_os_thread_lives(uint32_t id);
/// Finds the offset at which ep_os_thread_word gives every thread its ID. It
/// may run libc's code. Hold no lock.
EP_PRIVATE bool ep_os_find_thread_id(intptr_t *offset);

/// Calls the function on that stack if it can, and else on the caller's.
/// Signals must be held.
EP_PRIVATE void ep_os_call_on_stack(struct ep_span stack,
                                    void (*function)(void *), void *argument);

/// Calls a function that uses the OS, and leaves the vector registers as they
/// were. The runtime's own code never touches those on x86-64.
EP_PRIVATE void ep_os_call_keeping_vectors(void (*function)(void *),
                                           void *argument);

/// A byte that is set until the process starts its second thread, or null if
/// the system has none.
EP_PRIVATE const char *ep_os_single_thread_flag(void);

/// False means no; true means maybe.
static inline bool ep_os_has_threads(void) {
  const char *is_single = ep_os_single_thread_flag();
  return !is_single || !*is_single;
}

/// Whether the program has rights that its caller lacks, as through set-uid.
EP_PRIVATE bool ep_os_is_privileged(void);

/// Null if the variable is unset or empty, or the program is privileged. Valid
/// until the next call.
EP_PRIVATE const char *ep_os_getenv(const char *name);
EP_PRIVATE ep_error ep_os_setenv(const char *name, const char *value);
/// These give an empty string if the OS cannot tell.
EP_PRIVATE void ep_os_current_folder(char *buffer, size_t capacity);
EP_PRIVATE void ep_os_host_name(char *buffer, size_t capacity);

#ifdef __linux__
/// Sends the pieces to the server of that name, if it is this user's or root's,
/// and waits for a text in reply.
EP_PRIVATE ep_error ep_os_ask_server(const char *name,
                                     const struct ep_span *pieces, size_t count,
                                     char *reply, size_t capacity);
#endif

EP_PRIVATE uint64_t ep_os_milliseconds(void);
EP_PRIVATE void ep_os_sleep(unsigned microseconds);
/// Sleeps for at most that long, unless `*word` is no longer `value` or the
/// second function picks this thread.
EP_PRIVATE void ep_os_wait(const uint32_t *word, uint32_t value,
                           unsigned microseconds);
EP_PRIVATE void ep_os_wake_one(const uint32_t *word);

/// Between these two calls the thread runs no asynchronous signal handler and
/// cannot be cancelled; afterwards the OS's last error is as it was.
struct ep_held_signals {
  uint64_t mask;
  uint32_t last_error;
  bool has_mask;
};
EP_PRIVATE void ep_os_hold_signals(struct ep_held_signals *held);
EP_PRIVATE void ep_os_restore_signals(const struct ep_held_signals *held);

//===-- The module that this copy of the runtime is linked into -----------===//

struct ep_sections {
  struct ep_span records, counters, bitmap, names, vtables, vtable_names;
};

EP_PRIVATE struct ep_sections ep_os_sections(void);
/// What stock's support for --coverage starts from, since LLVM 20.
EP_PRIVATE struct ep_span ep_os_gcov_section(void);

/// Raise this with any change to the layout or meaning of struct ep_process.
/// Modules whose versions differ cooperate only through the files.
#define EP_PROCESS_VERSION 4

struct ep_process;

/// What the loader knows of this module.
struct ep_placement {
  struct ep_span build_id;
  /// What some other module has stored in its ep_os_process_pointer, or null.
  struct ep_process *process;
  /// Null if the loader loads one module at a time. Else the process pointer
  /// through which those that have found no process must agree on one.
  struct ep_process **meeting_place;
  char *path; ///< The caller gives an empty string with room for EP_PATH_MAX.
};

/// It runs the loader's code. Hold no lock.
EP_PRIVATE void ep_os_locate(struct ep_placement *placement);

/// Other modules can find this variable, though it is not exported.
EP_PRIVATE struct ep_process **ep_os_process_pointer(void);

/// Has this called in the child of each fork, for as long as the module is
/// loaded. It runs libc's code. Hold no lock.
///
/// There is no handler for the parent: libc would let another thread unload the
/// module while that is running.
///
/// Returns EP_BUSY, and does nothing, where that could deadlock.
EP_PRIVATE ep_error ep_os_watch_forks(void (*in_child)(void));

/// What the core hands the back end, for the loader to call.
struct ep_hooks {
  /// Before the module's own constructors. It may be called again.
  void (*load)(void);
  /// After its destructors. Unless `unmapped`, its code may still be running.
  void (*unload)(bool unmapped);
};

EP_PRIVATE const struct ep_hooks ep_hooks;

#endif
