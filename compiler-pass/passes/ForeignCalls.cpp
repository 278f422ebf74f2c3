// A twin must not call a function whose effects would then happen twice. It
// may call one that only computes, and a trace can do without a call's result.
#include "compiler-pass/passes/ForeignCalls.h"
#include "acctwin/abi/Markers.h"
#include "acctwin/abi/Runtime.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace acctwin::pass {
using abi::DescriptorUse;
using Flag = abi::Statement::Flag;

static constexpr StringLiteral FortranGenerator = "_FortranARandomNumber";
static constexpr unsigned RandomBits = 53;

static StringRef libraryName(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclaration() ? Callee->getName() : "";
}

/// Whether \p Call gives a number of 31 bits, or a real below 1.
static bool isGenerator(const CallBase &Call) {
  StringRef Name = libraryName(Call);
  return Call.arg_empty() &&
         (Call.getType()->isIntegerTy()
              ? is_contained({"rand", "random", "lrand48"}, Name)
              : Name == "drand48" && Call.getType()->isDoubleTy());
}

bool takesDescriptors(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->hasFnAttribute(marker::DescriptorsAttribute);
}

bool canTraceThrough(const CallBase &Call) {
  return takesDescriptors(Call) || isGenerator(Call) ||
         libraryName(Call) == FortranGenerator;
}

static std::optional<uint32_t> accessOf(DescriptorUse Use) {
  switch (Use) {
  case DescriptorUse::Reads:
    return 0;
  case DescriptorUse::Copies:
    return Flag::Copies;
  case DescriptorUse::Writes:
    return Flag::Copies | Flag::Writes;
  default:
    return std::nullopt;
  }
}

static void lendDescriptors(CallInst &Call, StringRef Uses, Side For,
                            Statements &Places) {
  // Results come first among the arguments, and are written last.
  for (size_t Index = std::min<size_t>(Uses.size(), Call.arg_size());
       Index--;) {
    char Letter = Uses[Index];
    Value *Argument = Call.getArgOperand(Index);
    auto Use = static_cast<DescriptorUse>(Letter);
    if (Use == DescriptorUse::None)
      continue;
    IRBuilder<> Build(&Call);
    Value *Held = callRuntime(Build, "twin_lend", Build.getPtrTy(),
                              {Argument, Build.getInt8(Letter)});
    cast<CallInst>(Held)->addParamAttr(1, Attribute::SExt);
    if (std::optional<uint32_t> Flags = accessOf(Use);
        Flags && For == Side::Trace)
      callRuntime(Build, "trace_elements", Build.getVoidTy(),
                  {Places.of(Call, *Flags), Argument});
    Build.SetInsertPoint(Call.getNextNode());
    callRuntime(Build, "twin_take_back", Build.getVoidTy(), {Argument, Held});
  }
}

static void replaceGenerator(CallInst &Call) {
  IRBuilder<> Build(&Call);
  Value *Bits = callRuntime(Build, "trace_random", Build.getInt64Ty());
  Type *Result = Call.getType();
  Call.replaceAllUsesWith(
      Result->isIntegerTy()
          ? Build.CreateTrunc(Build.CreateLShr(Bits, RandomBits - 31), Result)
          : Build.CreateFMul(
                Build.CreateUIToFP(Bits, Result),
                ConstantFP::get(Result, 1.0 / (uint64_t{1} << RandomBits))));
  Call.eraseFromParent();
}

bool lowerLibraryCall(CallInst &Call, Side For, Statements &Places) {
  if (takesDescriptors(Call)) {
    lendDescriptors(Call,
                    calleeOf(Call)
                        ->getFnAttribute(marker::DescriptorsAttribute)
                        .getValueAsString(),
                    For, Places);
    return true;
  }
  if (For != Side::Trace || !canTraceThrough(Call))
    return false;
  if (isGenerator(Call)) {
    replaceGenerator(Call);
    return true;
  }
  lendDescriptors(Call, "w", For, Places);
  IRBuilder<> Build(&Call);
  callRuntime(Build, "trace_random_fill", Build.getVoidTy(),
              {Call.getArgOperand(0)});
  Call.eraseFromParent();
  return true;
}

void guardUnseenCall(CallInst &Call, Value *Missing, Side For,
                     const Twine &Reason) {
  Constant *Text = makeText(*Call.getModule(), Reason.str());
  Instruction *Without, *With;
  SplitBlockAndInsertIfThenElse(Missing, Call.getIterator(), &Without, &With);
  IRBuilder<> Build(Without);
  callRuntime(Build, For == Side::Trace ? "trace_unseen" : "twin_skip",
              Build.getVoidTy(), {Text});
  if (!Call.use_empty()) {
    Build.SetInsertPoint(&Call);
    PHINode *Result = Build.CreatePHI(Call.getType(), 2);
    Call.replaceAllUsesWith(Result);
    Result->addIncoming(Constant::getNullValue(Call.getType()),
                        Without->getParent());
    Result->addIncoming(&Call, With->getParent());
  }
  Call.moveBefore(With->getIterator());
}

} // namespace acctwin::pass
