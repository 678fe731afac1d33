// Registers the passes, which are written in C. LLVM has no C API for this.

extern "C" {
#include "early/consteval.h"
#include "early/digests.h"
#include "early/hits.h"
#include "early/lines/lines.h"
#include "early/naked.h"
#include "host/check.h"
#include "ir/cxx_api.h"
#include "late/pin.h"
#include "late/tail_calls.h"
#include "pgo/training.h"
#include "pgo/use.h"
#include "pipeline.h"
}

#include "llvm/Analysis/CGSCCPassManager.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MD5.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <memory>
#include <utility>

using namespace llvm;

namespace {

enum LineMode { MeasuredLines, DerivedLines };

cl::opt<LineMode> Lines("everprof-lines", cl::init(MeasuredLines),
                        cl::desc("How lines and branches get their counts"),
                        cl::values(clEnumValN(MeasuredLines, "measured",
                                              "from counters of their own"),
                                   clEnumValN(DerivedLines, "derived",
                                              "by clang's subtractions")));

cl::opt<ep_pinning> PinLoops(
    "everprof-pin-loops", cl::init(EP_PIN_AUTO),
    cl::desc("Keep counters in memory inside loops, so that a kill shows them"),
    cl::values(clEnumValN(EP_PIN_AUTO, "auto",
                          "all loops, but for PGO not tight ones"),
               clEnumValN(EP_PIN_ON, "on", "always"),
               clEnumValN(EP_PIN_OFF, "off", "never")));

cl::opt<ep_counters> Counters(
    "everprof-counters", cl::init(EP_THREAD_LANES),
    cl::desc("How code finds its counters"),
    cl::values(clEnumValN(EP_THREAD_LANES, "thread", "in each thread's lane"),
               clEnumValN(EP_MODULE_BIAS, "bias", "through the module's bias"),
               clEnumValN(EP_NO_BIAS, "direct", "where they are linked"),
               clEnumValN(EP_HITS, "hit",
                          "bytes that say only if code ran, with a bias"),
               clEnumValN(EP_HITS_WITH_NO_BIAS, "hit-direct",
                          "such bytes, where they are linked")));

cl::opt<bool> BoltSafe("everprof-bolt-safe",
                       cl::desc("Make only code that BOLT can rewrite"));

cl::opt<std::string> Profile("everprof-profile", cl::value_desc("file"),
                             cl::desc("The one that -fprofile-use names"));

ep_options options() { return {Counters, PinLoops, BoltSafe}; }

PreservedAnalyses preserved(bool Changed) {
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

struct NakedPass : PassInfoMixin<NakedPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return preserved(ep_unmap_naked_functions(wrap(&M)));
  }

  static bool isRequired() { return true; }
};

struct LinesPass : PassInfoMixin<LinesPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    bool Changed = false;
    if (Lines == MeasuredLines) {
      Changed |= ep_unmap_consteval_functions(wrap(&M));
      Changed |= ep_measure_lines(wrap(&M));
    }
    Changed |= ep_record_digests(wrap(&M));
    Changed |= ep_are_hits(Counters) && ep_make_hit_counters(wrap(&M));
    return preserved(Changed);
  }

  static bool isRequired() { return true; }
};

struct PinPass : PassInfoMixin<PinPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return preserved(ep_protect_updates(wrap(&F), options()));
  }
};

struct TailCallsPass : PassInfoMixin<TailCallsPass> {
  static void tidy(LLVMValueRef function, void *context) {
    Function &F = *unwrap<Function>(function);
    auto &AM = *static_cast<FunctionAnalysisManager *>(context);
    removeUnreachableBlocks(F);
    AM.invalidate(F, PreservedAnalyses::none());
    TailCallElimPass().run(F, AM);
  }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    auto &Proxy = AM.getResult<FunctionAnalysisManagerModuleProxy>(M);
    bool Changed = ep_remove_pins(wrap(&M));
    Changed |= ep_restore_tail_calls(wrap(&M), tidy, &Proxy.getManager());
    return preserved(Changed);
  }
};

struct EverprofPass : PassInfoMixin<EverprofPass> {
  explicit EverprofPass(ep_stage Stage) : Stage(Stage) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    ep_outcome Outcome = ep_run(wrap(&M), Stage, options());
    if (Outcome.error)
      M.getContext().emitError(Twine("everprof: ") + Outcome.error);
    return preserved(Outcome.changed);
  }

  static bool isRequired() { return true; }

private:
  ep_stage Stage;
};

/// A pipeline has no extension point beside LLVM's passes for PGO. So this pass
/// notes the module, and `after` is then told of each pass that has run.
struct PgoPass : PassInfoMixin<PgoPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    *Current = &M;
    if (!Profile.empty())
      ep_prepare_for_profile(wrap(&M), Profile.c_str());
    return preserved(!Profile.empty());
  }

  /// LLVM's passes keep no analysis, so none is made stale. A second run of
  /// either is for context-sensitive PGO, and is left alone.
  void after(StringRef Pass) const {
    if (!*Current)
      return;
    if (Pass == "PGOInstrumentationGen")
      ep_count_branches(wrap(std::exchange(*Current, nullptr)));
    else if (Pass == "PGOInstrumentationUse")
      ep_finish_with_profile(wrap(std::exchange(*Current, nullptr)),
                             Profile.c_str());
  }

private:
  std::shared_ptr<Module *> Current = std::make_shared<Module *>();
};

void registerCallbacks(PassBuilder &PB) {
  PgoPass Pgo;
  if (auto *Callbacks = PB.getPassInstrumentationCallbacks())
    Callbacks->registerAfterPassCallback(
        [Pgo](StringRef Pass, const auto &...) { Pgo.after(Pass); });

  // Link-time pipelines have no start point, and that tells them apart.
  auto Stage = std::make_shared<ep_stage>(EP_LINKING);
  PB.registerPipelineStartEPCallback(
      [Stage, Pgo](ModulePassManager &PM, auto...) {
        *Stage = EP_COMPILING;
        PM.addPass(PgoPass(Pgo));
        // Clang adds its lowering of counters here too, but after any plugin.
        PM.addPass(NakedPass());
        PM.addPass(LinesPass());
      });

  // After inlining into a function, and before its loops are optimised.
  PB.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager &PM, auto...) {
    PM.addPass(createCGSCCToFunctionPassAdaptor(PinPass()));
  });

  PB.registerOptimizerLastEPCallback([Stage](ModulePassManager &PM, auto...) {
    PM.addPass(TailCallsPass());
    PM.addPass(EverprofPass(*Stage));
  });

  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "everprof-lines") {
          PM.addPass(NakedPass());
          PM.addPass(LinesPass());
          return true;
        }
        if (Name != "everprof")
          return false;
        PM.addPass(createModuleToFunctionPassAdaptor(PinPass()));
        PM.addPass(TailCallsPass());
        PM.addPass(EverprofPass(EP_BY_NAME));
        return true;
      });
}

} // namespace

uint64_t ep_hash_name(const char *name, size_t length) {
  return MD5Hash(StringRef(name, length));
}

unsigned ep_line_of_body(LLVMMetadataRef subprogram) {
  return unwrap<DISubprogram>(subprogram)->getScopeLine();
}

void ep_promote(LLVMValueRef *variables, size_t count) {
  ArrayRef<AllocaInst *> Allocas(unwrap<AllocaInst>(variables, count), count);
  DominatorTree Dominators(*Allocas.front()->getFunction());
  PromoteMemToReg(Allocas, Dominators);
}

LLVMValueRef ep_strip_offsets(LLVMValueRef address, LLVMModuleRef module,
                              int64_t *offset) {
  APInt Offset(64, 0);
  Value *Base = unwrap(address)->stripAndAccumulateConstantOffsets(
      unwrap(module)->getDataLayout(), Offset, true);
  *offset += Offset.getSExtValue();
  return wrap(Base);
}

bool ep_writes_only_arguments(LLVMValueRef call) {
  const auto *Call = unwrap<CallBase>(call);
  return Call->onlyReadsMemory() || Call->onlyAccessesArgMemory();
}

void ep_replace_rest_of_block(LLVMValueRef first, LLVMValueRef exit) {
  BasicBlock *Block = unwrap<Instruction>(first)->getParent();
  changeToUnreachable(unwrap<Instruction>(first));
  ReplaceInstWithInst(Block->getTerminator(), unwrap<Instruction>(exit));
}

bool ep_host_has_same_intrinsics() {
  // This is the last of those that belong to no target.
  return Intrinsic::getBaseName(Intrinsic::xray_typedevent) ==
         "llvm.xray.typedevent";
}

/// Imports that host/check.c will miss in an LLVM whose classes have another
/// layout. The name of the first depends on the C++ library.
extern "C" __attribute__((visibility("default"))) const struct MarksOfBuild {
  std::string (Twine::*CxxLibrary)() const = &Twine::str;
#if LLVM_ENABLE_ABI_BREAKING_CHECKS
  const int *Assertions = &EnableABIBreakingChecks;
#else
  const int *Assertions = &DisableABIBreakingChecks;
#endif
} everprof_marks_of_build{};

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "everprof";
  Info.PluginVersion = EP_VERSION;
  Info.RegisterPassBuilderCallbacks = registerCallbacks;
  return Info;
}
