// The usual cases of EP_FIND_LANE, in assembly for x86-64. Code calls these on
// entry and after its calls, so they are short and keep its registers; abi.h
// has the convention. Each case has its own function, since one jump more would
// slow a program by a twentieth.

#include "quick_find.h"

#include "../memory/thread_table.h"

#ifdef __x86_64__

_Static_assert(offsetof(struct ep_threads, entries) == 8 &&
                   offsetof(struct ep_threads, is_alone) == 16 &&
                   offsetof(struct ep_threads, module_half_bias) == 24 &&
                   offsetof(struct ep_thread_entry, half_bias) == 8 &&
                   sizeof(struct ep_thread_entry) == 16 &&
                   EP_THREAD_SLOTS * 16 == 1 << 16,
               "the assembly has these numbers");

// clang-format off
#ifdef _WIN32
#define THREAD_SEGMENT "%gs"
#define BEGIN(name) name ":\n.seh_proc " name "\n"
#define NO_FRAME ".seh_endprologue\n"
#define MAKE_FRAME                                                             \
  "push %rbp; .seh_pushreg %rbp\n"                                             \
  "mov %rsp, %rbp; .seh_setframe %rbp, 0; .seh_endprologue\n"
#define LEAVE_FRAME "lea (%rbp), %rsp; pop %rbp\n"
#define END(name) ".seh_endproc\n"
#else
#define THREAD_SEGMENT "%fs"
#define BEGIN(name) ".type " name ", @function\n" name ": .cfi_startproc\n"
#define NO_FRAME ""
#define MAKE_FRAME                                                             \
  "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"                 \
  "mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
#define LEAVE_FRAME "leave; .cfi_def_cfa %rsp, 8\n"
#define END(name) ".cfi_endproc\n.size " name ", . - " name "\n"
#endif

#ifdef __CET__
#define INDIRECT_TARGET "endbr64\n"
#else
#define INDIRECT_TARGET ""
#endif

#define FUNCTION(name, body)                                                   \
  ".balign 64\n" BEGIN(name) NO_FRAME INDIRECT_TARGET body END(name)

#define FIELD(offset) EP_QUOTE(EP_THREADS) "+" #offset "(%rip)"

// Each of these puts the half bias in r11, or jumps to `slowly`.
#define ALONE(slowly)                                                          \
  "mov " FIELD(16) ", %r11; cmpb $0, (%r11); je " slowly "\n"                  \
  "mov " FIELD(24) ", %r11\n"
#define IN_TABLE(slowly)                                                       \
  "mov " FIELD(0) ", %r11; mov " THREAD_SEGMENT ":(%r11), %eax\n"              \
  "imul $16, %eax, %r11d; movzwl %r11w, %r11d; add " FIELD(8) ", %r11\n"       \
  "cmp %eax, (%r11); jne " slowly "\n"                                         \
  "mov 8(%r11), %r11\n"

#define COUNT "incq (%r10,%r11,2); ret\n"
#define COUNT_IN_ANY_LANE "test %r11, %r11; js 1f\n" COUNT "1: lock " COUNT

__asm__(
  ".att_syntax\n.text\n"
  FUNCTION("ep_find_alone", ALONE("ep_find_slowly") "ret\n")
  FUNCTION("ep_count_alone", ALONE("ep_count_slowly") COUNT)
  FUNCTION("ep_find_in_table", IN_TABLE("ep_find_slowly") "ret\n")
  FUNCTION("ep_count_in_table", IN_TABLE("ep_count_slowly") COUNT_IN_ANY_LANE)
  FUNCTION("ep_count_slowly", "call ep_find_slowly\n" COUNT_IN_ANY_LANE)

  // Windows wants 32 bytes of room for the callee.
  BEGIN("ep_find_slowly") INDIRECT_TARGET MAKE_FRAME
  "push %rcx; push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10\n"
  "and $-16, %rsp; sub $32, %rsp\n"
  "call " EP_QUOTE(EP_FIND_LANE) "\n"
  "mov %rax, %r11; lea -56(%rbp), %rsp\n"
  "pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx; pop %rcx\n"
  LEAVE_FRAME "ret\n" END("ep_find_slowly"));
// clang-format on

// The symbols are local.
typedef void quick_function(void);
EP_HIDDEN quick_function ep_find_alone, ep_count_alone, ep_find_in_table,
    ep_count_in_table, ep_find_slowly, ep_count_slowly;

EP_HIDDEN quick_function *EP_QUICK_FIND = ep_find_slowly;
EP_HIDDEN quick_function *EP_QUICK_COUNT = ep_count_slowly;

void ep_find_quickly(bool is_alone) {
  quick_function *find = is_alone ? ep_find_alone : ep_find_in_table;
  // A store would take the cache line from every other thread.
  if (__atomic_load_n(&EP_QUICK_FIND, __ATOMIC_RELAXED) == find)
    return;
  __atomic_store_n(&EP_QUICK_FIND, find, __ATOMIC_RELEASE);
  __atomic_store_n(&EP_QUICK_COUNT,
                   is_alone ? ep_count_alone : ep_count_in_table,
                   __ATOMIC_RELEASE);
}

#else
void ep_find_quickly(bool is_alone) { (void)is_alone; }
#endif
