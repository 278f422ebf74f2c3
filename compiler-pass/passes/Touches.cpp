// Lists the memory that an instruction reads and writes.
#include "compiler-pass/passes/Touches.h"
#include "acctwin/abi/Causes.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace acctwin::pass {
using Flag = abi::Statement::Flag;

Value *Touch::bytes(IRBuilder<> &Build) const {
  Value *Bytes = Build.CreateZExtOrTrunc(Size, Build.getInt64Ty());
  return Count ? Build.CreateMul(
                     Bytes, Build.CreateZExtOrTrunc(Count, Build.getInt64Ty()))
               : Bytes;
}

/// The load of the same address that \p Stored is computed from, as in `x +=
/// e`.
static LoadInst *updatedLoad(Value *Stored, const StoreInst &Store,
                             unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  if (auto *Load = dyn_cast<LoadInst>(Stored))
    return isSameAddress(Load->getPointerOperand(), Store.getPointerOperand())
               ? Load
               : nullptr;
  if (Depth < MaxDepth && (isa<BinaryOperator, CastInst, PHINode>(Stored) ||
                           isa<IntrinsicInst>(Stored)))
    for (Value *Operand : cast<Instruction>(Stored)->operands())
      if (LoadInst *Found = updatedLoad(Operand, Store, Depth + 1))
        return Found;
  return nullptr;
}

static uint32_t flagsOf(LoadInst &Load) {
  using namespace PatternMatch;
  if (Load.getMetadata(MovesMetadata))
    return Flag::Copies;
  Instruction *Next = &Load;
  constexpr unsigned MaxSteps = 5;
  for (unsigned Step = 0; Step < MaxSteps && Next->hasOneUse(); ++Step) {
    Next = cast<Instruction>(Next->user_back());
    auto *Store = dyn_cast<StoreInst>(Next);
    if (!Store || updatedLoad(Store->getValueOperand(), *Store) != &Load)
      continue;
    // A store to a bit-field first reads the bits around it.
    bool Merges =
        match(Store->getValueOperand(),
              m_Or(m_And(m_Specific(&Load), m_Constant()), m_Value()));
    return Merges ? Flag::Copies : Flag::Updates;
  }
  return 0;
}

namespace {
/// A library function's access, by the positions of its arguments.
struct Transfer {
  StringRef Name;
  unsigned Address;
  unsigned Size;
  std::optional<unsigned> Count;
  uint32_t Flags;
};
} // namespace

static constexpr Transfer Transfers[] = {
    {"memcpy", 1, 2, {}, Flag::Copies},
    {"memcpy", 0, 2, {}, Flag::Copies | Flag::Writes},
    {"memmove", 1, 2, {}, Flag::Copies},
    {"memmove", 0, 2, {}, Flag::Copies | Flag::Writes},
    {"memset", 0, 2, {}, Flag::Copies | Flag::Writes},
    {"memcmp", 0, 2, {}, 0},
    {"memcmp", 1, 2, {}, 0},
    {"fwrite", 0, 1, 2, Flag::Copies},
    {"write", 1, 2, {}, Flag::Copies},
    {"pwrite", 1, 2, {}, Flag::Copies},
    {"fread", 0, 1, 2, Flag::Copies | Flag::Writes}};

static SmallVector<Touch, 2> touchesOfCall(CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  StringRef Name = Callee && Callee->isDeclaration() ? Callee->getName() : "";
  if (isa<MemIntrinsic>(Call))
    Name = Name.drop_front(strlen("llvm.")).split('.').first;
  SmallVector<Touch, 2> Found;
  for (const Transfer &Each : Transfers) {
    if (Name != Each.Name ||
        Call.arg_size() <= std::max(Each.Size, Each.Count.value_or(0)))
      continue;
    Value *Address = Call.getArgOperand(Each.Address);
    Value *Size = Call.getArgOperand(Each.Size);
    Value *Count = Each.Count ? Call.getArgOperand(*Each.Count) : nullptr;
    if (Address->getType()->isPointerTy() && Size->getType()->isIntegerTy() &&
        (!Count || Count->getType()->isIntegerTy()))
      Found.push_back({Address, Size, Count, Each.Flags});
  }
  return Found;
}

SmallVector<Touch, 2> touchesOf(Instruction &Each) {
  if (auto *Call = dyn_cast<CallBase>(&Each))
    return touchesOfCall(*Call);
  auto Of = [&](Value *Address, Type *Accessed, uint32_t Flags) {
    return SmallVector<Touch, 2>{
        {Address,
         ConstantInt::get(Type::getInt64Ty(Each.getContext()),
                          Each.getDataLayout().getTypeStoreSize(Accessed)),
         nullptr, Flags | (Each.isAtomic() ? Flag::Atomic : 0)}};
  };
  if (auto *Load = dyn_cast<LoadInst>(&Each))
    return Of(Load->getPointerOperand(), Load->getType(), flagsOf(*Load));
  if (auto *Store = dyn_cast<StoreInst>(&Each)) {
    Value *Stored = Store->getValueOperand();
    return Of(Store->getPointerOperand(), Stored->getType(),
              Flag::Writes | (updatedLoad(Stored, *Store) ? Flag::Updates : 0));
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Each))
    return Of(Each.getOperand(0), Each.getOperand(1)->getType(), Flag::Writes);
  return {};
}

} // namespace acctwin::pass
