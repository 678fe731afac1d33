// Stock's functions about the profile's name and folder.

#include "../module/call.h"
#include "../module/claim.h"

/// The calling module's file. As with stock, it is relative if the pattern is;
/// but only while that leads to the right place.
static const char *current_name(struct ep_process *process) {
  struct ep_module *module = ep_this_module();
  const struct ep_name *name = ep_expanded_name(module);
  bool in_sibling =
      module->in_sibling && module->wanted == ep_hash_string(0, name->path);
  const char *path = in_sibling ? module->profile : ep_known_name(module)->path;

  const char *folder = module->destination->folder;
  char *current = process->store.publisher.scratch;
  ep_os_current_folder(current, EP_PATH_MAX);
  size_t length = strlen(folder);
  const char *pattern =
      name->pattern + (strncmp(name->pattern, "%c", 2) ? 0 : 2);
  if (ep_is_absolute(pattern) || !strncmp(pattern, "%t", 2) || !length ||
      strcmp(current, folder) != 0 || strncmp(path, folder, length) != 0)
    return path;
  return path + length + ep_is_separator(path[length]);
}

/// The caller frees the result, as with stock; hence the heap.
EP_HIDDEN const char *__llvm_profile_get_filename(void) {
  char *copy = ep_os_malloc(EP_PATH_MAX);
  if (!copy)
    return "";
  struct ep_text text = ep_text_in(copy, EP_PATH_MAX);
  struct ep_call call;
  if (ep_call_begin(&call)) {
    ep_text_add(&text, current_name(call.process));
    ep_call_end(&call);
  }
  ep_os_hand_over(copy, text.length + 1);
  return copy;
}

EP_HIDDEN const char *__llvm_profile_get_path_prefix(void) {
  EP_BULKY static char prefix[EP_PATH_MAX];
  struct ep_call call;
  if (!ep_call_begin(&call))
    return "";
  const char *name = current_name(call.process);
  struct ep_text text = EP_TEXT(prefix);
  ep_text_append(&text, name, ep_folder_length(name));
  ep_call_end(&call);
  return prefix;
}

// These three are weak because --coverage brings in stock's.

EP_HIDDEN EP_WEAK void __llvm_profile_set_dir_mode(unsigned mode) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return;
  call.process->store.publisher.folder_mode = mode;
  ep_call_end(&call);
}

EP_HIDDEN EP_WEAK unsigned __llvm_profile_get_dir_mode(void) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return EP_DEFAULT_FOLDER_MODE;
  unsigned mode = call.process->store.publisher.folder_mode;
  ep_call_end(&call);
  return mode;
}

EP_HIDDEN EP_WEAK void __llvm_profile_recursive_mkdir(char *path) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return;
  // Stock reports nothing either; the caller's next open does.
  ep_make_folders(&call.process->store.publisher, path);
  ep_call_end(&call);
}
