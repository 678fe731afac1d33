// `clang -cc1`, for x86-64, to be linked with LLVM's static libraries.

#include "clang/Frontend/CompilerInstance.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

/// Debian's libraries ask for Polly, which is in another package.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "", "", [](llvm::PassBuilder &) {}};
}

static void createDiagnostics(clang::CompilerInstance &Clang) {
#if LLVM_VERSION_MAJOR == 20 || LLVM_VERSION_MAJOR == 21
  Clang.createDiagnostics(*llvm::vfs::getRealFileSystem());
#else
  Clang.createDiagnostics();
#endif
}

int main(int Count, const char **Words) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  clang::CompilerInstance Clang;
#if LLVM_VERSION_MAJOR >= 22
  Clang.createVirtualFileSystem();
#endif
  createDiagnostics(Clang);
  if (!clang::CompilerInvocation::CreateFromArgs(Clang.getInvocation(),
                                                 {Words + 2, Words + Count},
                                                 Clang.getDiagnostics()))
    return 1;
  createDiagnostics(Clang); // Now with the options that have been read.
  return !clang::ExecuteCompilerInvocation(&Clang);
}
