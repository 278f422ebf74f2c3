// Makes the function that a launch starts, around a region's lowered code.
#include "compiler-pass/gpu/Kernel.h"
#include "acctwin/abi/Gpu.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/Mentions.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {

/// C lets a pointer that the host computed from a `restrict` one reach the same
/// data, and `noalias` does not. So every pointer must be `restrict`, and no
/// other may be loaded. LLVM also moves `noalias` accesses past barriers and
/// locks.
static bool mayKeepRestrict(Function &Body, const Signature &Takes,
                            const GangResults &Results) {
  for (auto [Taken, Source] : zip(Body.args(), Takes.Parameters))
    if (Taken.getType()->isPointerTy() && !Source.IsRestrict &&
        !Results.isTarget(&Taken))
      return false;
  return none_of(instructions(Body), [](Instruction &Each) {
    Value *Source = sourceOf(Each);
    auto *Call = dyn_cast<CallInst>(&Each);
    StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
    return Each.isAtomic() || isa<IntToPtrInst>(Each) ||
           (Source && !variableAt(Source) &&
            (Call || Each.getType()->isPointerTy())) ||
           Callee.ends_with(abi::GpuSuffix) ||
           is_contained({"__acctwin_gpu_barrier", "__acctwin_gpu_try_lock",
                         bitcode::GlobalFunction},
                        Callee);
  });
}

static Value *readParameter(IRBuilder<> &Build, Function &Kernel,
                            const Parameter &Source) {
  Value *Sent = fromWord(Build, Kernel.getArg(Source.Word), Source.Held);
  if (!Source.MayBePresent)
    return Sent;
  Value *Address = Kernel.getArg(Source.Word + 1);
  Instruction *After = &*Build.GetInsertPoint();
  BasicBlock *Head = After->getParent();
  Build.SetInsertPoint(SplitBlockAndInsertIfThen(Build.CreateIsNotNull(Address),
                                                 After->getIterator(), false));
  LoadInst *Present = Build.CreateLoad(Source.Held, Address);
  Build.SetInsertPoint(After);
  PHINode *Either = Build.CreatePHI(Source.Held, 2);
  Either->addIncoming(Sent, Head);
  Either->addIncoming(Present, Present->getParent());
  return Either;
}

/// Calls \p Body once for each of the block's gangs.
static void runGangs(IRBuilder<> &Build, Function &Body,
                     ArrayRef<Value *> Arguments, bool HasDimensions) {
  Instruction *After = &*Build.GetInsertPoint();
  BasicBlock *Head = After->getParent()->splitBasicBlock(After);
  Build.SetInsertPoint(After);
  Instruction *Again = SplitBlockAndInsertIfThen(
      callRuntime(Build, "gpu_next_gang", Build.getInt1Ty(),
                  {Build.getInt1(HasDimensions)}),
      After->getIterator(), false);
  Again->setSuccessor(0, Head);
  IRBuilder<>(Again).CreateCall(&Body, Arguments);
  Build.SetInsertPoint(After);
}

static std::string describe(json::Object Keys, const Signature &Takes,
                            const LoweredKernel &Lowered) {
  json::Array Words;
  for (const Word &Each : Takes.Words)
    Words.push_back(json::Array{static_cast<int>(Each.Kind), Each.Argument,
                                Each.Offset, Each.Size});
  Keys["words"] = std::move(Words);
  Keys["lanes"] = Lowered.MostLanes;
  Keys["worker loops"] = Lowered.HasWorkerLoops;
  Keys["iteration"] = Lowered.IterationTakes;
  Keys["reduces"] = !Lowered.Results.empty();
  Keys["scratch"] = Lowered.Results.areLarge();
  return formatv("{0}", json::Value(std::move(Keys)));
}

void makeKernel(Function &Body, const Signature &Takes,
                const LoweredKernel &Lowered, json::Object Keys,
                std::vector<Function *> &Made) {
  IRBuilder<> Build(Body.getContext());
  Function *Kernel = Function::Create(
      FunctionType::get(Build.getVoidTy(), Takes.wordTypes(), false),
      GlobalValue::ExternalLinkage, "acctwin.kernel", Body.getParent());
  Made.push_back(Kernel);
  Kernel->addFnAttr(bitcode::KernelAttribute,
                    describe(std::move(Keys), Takes, Lowered));
  if (mayKeepRestrict(Body, Takes, Lowered.Results))
    for (const Parameter &Each : Takes.Parameters)
      if (Each.IsRestrict)
        Kernel->addParamAttr(Each.Word, Attribute::NoAlias);
  Body.removeFnAttr(Attribute::OptimizeNone);
  Body.removeFnAttr(Attribute::NoInline);
  Body.addFnAttr(Attribute::AlwaysInline);

  Build.SetInsertPoint(BasicBlock::Create(Body.getContext(), "", Kernel));
  Build.SetInsertPoint(Build.CreateRetVoid());
  callRuntime(Build, "gpu_start", Build.getVoidTy());
  SmallVector<Value *> Arguments;
  for (const Parameter &Each : Takes.Parameters)
    Arguments.push_back(readParameter(Build, *Kernel, Each));
  Lowered.Results.start(Build);
  if (Lowered.IterationTakes.empty())
    runGangs(Build, Body, Arguments, Lowered.HasGangDimensions);
  else
    Build.CreateCall(&Body, Arguments);
  Lowered.Results.finish(Build, Arguments, Lowered.MostLanes, Made);
}

} // namespace acctwin::pass
