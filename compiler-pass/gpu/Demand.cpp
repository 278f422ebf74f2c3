// Lets the host work out what a kernel will need, before it launches it.
#include "compiler-pass/gpu/Demand.h"
#include "acctwin/abi/Gpu.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {
namespace {

/// Repeats a kernel's computations in the host's function.
class Repeater {
public:
  Repeater(IRBuilder<> &Build, const Signature &Takes, Value *Words)
      : Build(Build), Takes(Takes), Words(Words), IsKnown(Build.getTrue()) {}

  /// Stores the sum of those of \p Terms that the host can know.
  void storeSum(ArrayRef<Value *> Terms, Value *To);

private:
  /// Null if the host cannot know it.
  Value *repeat(Value *Original);
  Value *compute(Value *Original);
  Value *word(unsigned Index) {
    Type *Word = Build.getInt64Ty();
    return Build.CreateLoad(Word, Build.CreateConstGEP1_64(Word, Words, Index));
  }

  IRBuilder<> &Build;
  const Signature &Takes;
  Value *Words;
  /// Whether no variable that was used so far is only on the device.
  Value *IsKnown;
  DenseMap<Value *, Value *> Repeated;
};

Value *Repeater::compute(Value *Original) {
  if (isa<ConstantData>(Original))
    return Original;
  if (auto *Taken = dyn_cast<Argument>(Original)) {
    const Parameter &Source = Takes.Parameters[Taken->getArgNo()];
    if (Source.MayBePresent)
      IsKnown =
          Build.CreateAnd(IsKnown, Build.CreateIsNull(word(Source.Word + 1)));
    return Takes.Words[Source.Word].Kind == abi::GpuWord::Bytes
               ? fromWord(Build, word(Source.Word), Source.Held)
               : nullptr;
  }
  if (auto *Load = dyn_cast<LoadInst>(Original)) {
    auto *Variable = dyn_cast<AllocaInst>(Load->getPointerOperand());
    StoreInst *Store = Variable ? onlyStoreTo(*Variable) : nullptr;
    return Store && getLoadStoreType(Store) == Load->getType()
               ? repeat(Store->getValueOperand())
               : nullptr;
  }
  // Flang builds whole descriptors, only to take their bounds out again.
  if (auto *Part = dyn_cast<ExtractValueInst>(Original)) {
    Value *Inserted = simplifyExtractValueInst(
        Part->getAggregateOperand(), Part->getIndices(), Part->getDataLayout());
    return Inserted ? repeat(Inserted) : nullptr;
  }
  // Floating arithmetic could raise the program's exceptions.
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(
          Original) ||
      !Original->getType()->isIntOrPtrTy())
    return nullptr;
  SmallVector<Value *> Operands;
  for (Value *Operand : cast<User>(Original)->operand_values())
    if (Operand->getType()->isFloatingPointTy() ||
        !Operands.emplace_back(isa<Function>(Operand) ? Operand
                                                      : repeat(Operand)))
      return nullptr;
  Instruction *Copy = cast<Instruction>(Original)->clone();
  // The kernel may divide under a condition that is not repeated.
  if (Copy->isIntDivRem())
    Operands[1] = Build.CreateBinaryIntrinsic(
        Intrinsic::umax, ConstantInt::get(Copy->getType(), 1),
        Build.CreateSelect(Build.CreateIsNeg(Operands[1]),
                           Constant::getNullValue(Copy->getType()),
                           Operands[1]));
  for (auto [Index, Operand] : enumerate(Operands))
    Copy->setOperand(Index, Operand);
  Copy->dropPoisonGeneratingAnnotations();
  return Build.CreateFreeze(Build.Insert(Copy));
}

Value *Repeater::repeat(Value *Original) {
  // A value that depends on itself finds this null.
  if (auto [Known, IsNew] = Repeated.try_emplace(Original); !IsNew)
    return Known->second;
  Value *Copy = compute(Original);
  return Repeated[Original] = Copy;
}

void Repeater::storeSum(ArrayRef<Value *> Terms, Value *To) {
  Value *Sum = nullptr;
  for (Value *Term : Terms)
    if (Value *Copy = Term ? repeat(Term) : nullptr)
      Sum = Sum ? Build.CreateAdd(Sum, Copy) : Copy;
  if (Sum)
    Build.CreateStore(
        Build.CreateSelect(IsKnown, Sum, Build.CreateLoad(Sum->getType(), To)),
        To);
}

} // namespace

Function *makeDemand(Function &Code, const Signature &Takes,
                     const Needs &Wanted) {
  if (!Wanted.Trips && Wanted.LaneBytes.empty() && Wanted.GangBytes.empty())
    return nullptr;
  IRBuilder<> Build(Code.getContext());
  Function *Made = Function::Create(
      FunctionType::get(Build.getVoidTy(), {Build.getPtrTy(), Build.getPtrTy()},
                        false),
      GlobalValue::InternalLinkage, "acctwin.gpu.demand", Code.getParent());
  Made->setDoesNotThrow();
  Build.SetInsertPoint(BasicBlock::Create(Code.getContext(), "", Made));
  auto Store = [&](ArrayRef<Value *> Terms, uint64_t Offset) {
    Repeater(Build, Takes, Made->getArg(0))
        .storeSum(Terms,
                  Build.CreatePtrAdd(Made->getArg(1), Build.getInt64(Offset)));
  };
  Store(Wanted.Trips, offsetof(abi::GpuDemand, Trips));
  Store(Wanted.LaneBytes, offsetof(abi::GpuDemand, LaneBytes));
  Store(Wanted.GangBytes, offsetof(abi::GpuDemand, GangBytes));
  Build.CreateRetVoid();
  return Made;
}

} // namespace acctwin::pass
