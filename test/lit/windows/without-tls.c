// A DLL can go without a TLS directory, and so turn off its threads'
// notifications. It is recorded all the same, even if that is only at unloading.
//
// RUN: start-wine
// RUN: SOURCE=%s make-dlls msvc a && ends-with 9 0 wine drive.exe open a call a 1
// RUN: SOURCE=%s make-dlls msvc a '' -DWITHOUT_TLS && rm -r p
// RUN: killed wine drive.exe open a call a 3 kill && expect-counts a=3
// RUN: LLVM_PROFILE_NO_MMAP=1 silent wine drive.exe open a call a 2 close a
// RUN: expect-counts a=5

#ifdef WITHOUT_TLS
int everprof_without_tls;
#endif

extern char __ImageBase[];
int DisableThreadLibraryCalls(void *module);
void ExitProcess(unsigned status);

void NAME(void) {
  if (!DisableThreadLibraryCalls(__ImageBase))
    ExitProcess(9);
}
