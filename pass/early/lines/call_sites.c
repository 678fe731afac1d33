#include "call_sites.h"

#include "calls.h"
#include "ir/cxx_api.h"
#include "ir/edit.h"

#include <llvm-c/Core.h>

struct ep_table ep_find_name_hashes(const ep_records *records) {
  struct ep_table hashes = {0};
  for (size_t i = 0; i < records->count; ++i)
    if (records->items[i].intrinsic)
      ep_intern(&hashes, (uintptr_t)ep_function_of(records->items[i].intrinsic),
                (uint32_t)records->items[i].name_hash);
  return hashes;
}

static bool is_among(const char *name, const char *const *list) {
  for (; *list; ++list)
    if (!strcmp(name, *list))
      return true;
  return false;
}

static enum ep_departure departure_of(LLVMValueRef call) {
  static const char *const throws[] = {"__cxa_throw", "__cxa_rethrow",
                                       "_CxxThrowException", NULL};
  static const char *const jumps[] = {"longjmp", "_longjmp", "siglongjmp",
                                      "__longjmp_chk", NULL};
  static const char *const exits[] = {
      "exit",      "_exit",       "_Exit",      "quick_exit", "pthread_exit",
      "thrd_exit", "err",         "errx",       "execl",      "execle",
      "execlp",    "execv",       "execve",     "execvp",     "execvpe",
      "fexecve",   "ExitProcess", "ExitThread", NULL};
  const char *name = ep_callee_name(call);
  // Such as std::__throw_out_of_range and std::rethrow_exception.
  bool is_standard =
      ep_starts_with(name, "_ZSt") || ep_starts_with(name, "_ZNSt");
  return is_among(name, throws) ||
                 (is_standard && (strstr(name, "__throw_") ||
                                  strstr(name, "rethrow_exception")))
             ? EP_THROWS
         : is_among(name, jumps) ? EP_JUMPS
         : is_among(name, exits) ? EP_EXITS
                                 : EP_STAYS;
}

/// Code calls a class's complete constructor or destructor, but the counters
/// are in the one for a base, whose name has C2 or D2 in place of C1 or D1.
static uint32_t hash_callee(LLVMValueRef call,
                            const struct ep_table *name_hashes) {
  uint32_t hash = ep_look_up(name_hashes, (uintptr_t)LLVMGetCalledValue(call));
  if (hash != EP_NONE)
    return hash;
  const char *called = ep_callee_name(call);
  size_t length = strlen(called);
  char *name = memcpy(ep_allocate(length + 1, 1), called, length);
  for (char *it = name; ep_starts_with(name, "_ZN") && *it; ++it)
    if (ep_starts_with(it, "C1E") || ep_starts_with(it, "C1I") ||
        !strcmp(it, "D1Ev")) {
      it[1] = '2';
      break;
    }
  hash = (uint32_t)ep_hash_name(name, length);
  free(name);
  return hash;
}

/// On Windows, any place that an exception goes to is taken for a handler.
static bool has_handler(LLVMValueRef call) {
  if (!LLVMIsAInvokeInst(call))
    return false;
  LLVMValueRef pad = ep_first_after_phis(LLVMGetUnwindDest(call));
  return !LLVMIsALandingPadInst(pad) || LLVMGetNumClauses(pad);
}

static bool starts_handler(const struct ep_function *function,
                           uint32_t stretch) {
  const struct ep_stretch *it = ep_stretch_at(function->graph, stretch);
  if (!it->has_side_entry || it->kind != EP_COUNTED)
    return false;
  for (LLVMValueRef before =
           function->stretches.sites.items[stretch].instruction;
       before; before = LLVMGetPreviousInstruction(before))
    if (LLVMIsACatchPadInst(before) ||
        !strcmp(ep_callee_name(before), "__cxa_begin_catch"))
      return true;
  return false;
}

/// The call that a stretch ends with.
struct call {
  struct ep_place place;
  enum ep_departure departure;
  uint32_t stretch;
  LLVMValueRef instruction;
};

static int compare_sites(const struct call *a, const struct call *b) {
  int order = EP_COMPARE(ep_pair(a->place.source, a->place.position.line),
                         ep_pair(b->place.source, b->place.position.line));
  return order ? order : EP_COMPARE(a->departure, b->departure);
}

static int compare_calls(const void *left, const void *right) {
  const struct call *a = left, *b = right;
  int order = compare_sites(a, b);
  return order ? order : EP_COMPARE(a->stretch, b->stretch);
}

static int compare_callees(const void *left, const void *right) {
  return EP_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/// Where one of the calls directly follows another, the count between them is
/// not needed.
static void count_calls(const struct ep_function *function,
                        struct ep_call_site *site, const struct call *first,
                        const struct call *end) {
  const struct ep_sums *sums = &function->sums;
  for (const struct call *it = first; it < end; ++it) {
    uint32_t after = ep_stretch_at(function->graph, it->stretch)->next;
    if (it == first ||
        ep_stretch_at(function->graph, it[-1].stretch)->next != it->stretch)
      site->begun = ep_add(sums, site->begun, sums->of_stretches[it->stretch]);
    if (after != EP_NONE && (it + 1 == end || it[1].stretch != after))
      site->finished = ep_add(sums, site->finished, sums->of_stretches[after]);
  }
}

static struct ep_call_site make_site(const struct ep_function *function,
                                     const struct call *first,
                                     const struct call *end,
                                     const struct ep_table *name_hashes) {
  struct ep_call_site site = {first->place.source, first->place.position.line,
                              .departure = first->departure};
  count_calls(function, &site, first, end);
  for (const struct call *it = first; it < end; ++it) {
    site.has_handler |= has_handler(it->instruction);
    if (*ep_callee_name(it->instruction))
      EP_APPEND(site.callees, hash_callee(it->instruction, name_hashes));
    else
      site.has_pointer_call |=
          !LLVMIsAInlineAsm(LLVMGetCalledValue(it->instruction));
  }
  EP_SORT(site.callees, compare_callees);
  size_t kept = 0;
  for (size_t i = 0; i < site.callees.count; ++i)
    if (!kept || site.callees.items[i] != site.callees.items[kept - 1])
      site.callees.items[kept++] = site.callees.items[i];
  site.callees.count = kept;
  return site;
}

struct ep_call_sites ep_find_call_sites(struct ep_function *function,
                                        const struct ep_table *name_hashes) {
  struct ep_call_sites sites = {0};
  EP_LIST(struct call) calls = {0};
  function->locator.latest_line = 0;
  for (uint32_t i = function->entry; i < function->stretches.sites.count; ++i) {
    if (starts_handler(function, i))
      sites.caught =
          ep_add(&function->sums, sites.caught, function->sums.of_stretches[i]);
    LLVMValueRef last = function->stretches.sites.items[i].last;
    if (!last || !ep_is_barrier(last))
      continue;
    struct ep_place place = ep_locate(&function->locator, last);
    if (place.source != EP_NONE)
      EP_APPEND(calls, (struct call){place, departure_of(last), i, last});
  }
  EP_SORT(calls, compare_calls);
  for (const struct call *first = calls.items, *end = first;
       first != EP_END(calls); first = end) {
    while (end != EP_END(calls) && !compare_sites(first, end))
      ++end;
    EP_APPEND(sites.list, make_site(function, first, end, name_hashes));
  }
  free(calls.items);
  return sites;
}
