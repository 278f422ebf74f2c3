// Gives a region's kernel its arguments as parameters.
#include "compiler-pass/gpu/Parameters.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Outliner.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {
using abi::GpuWord;
using abi::Passing;
namespace {

/// CUDA allows a kernel 512 words. Addresses may take those that values leave.
constexpr size_t MostValueWords = 320;
constexpr size_t MostWords = 480;
constexpr uint64_t WordSize = 8;
constexpr uint64_t LongestCopy = 8 * WordSize;

/// A load or copy of some of a variable.
struct Read {
  Instruction *At;
  uint64_t Offset;
  uint64_t Words;
};

bool fitsWord(Type *Loaded) {
  return Loaded->isPointerTy() ||
         ((Loaded->isIntegerTy() || Loaded->isFloatingPointTy()) &&
          Loaded->getPrimitiveSizeInBits() <= 8 * WordSize);
}

class Rewriter {
public:
  Rewriter(Function &Region, Signature &Made) : Region(Region), Made(Made) {
    for (Directive &Each : readDirectives(Region))
      for (Clause &Use : Each.clauses(ClauseKind::Use))
        UseMarkers.insert(Use.Call);
  }

  void addArgument(LoadInst &Address, unsigned Index, const Described &Use);
  Function *finish();

private:
  bool findReads(Value &Address, uint64_t Offset,
                 SmallVectorImpl<Read> &Found) const;
  Value *addParameter(Word Sent, Parameter Taken);
  void passByValue(ArrayRef<Read> Reads, unsigned Index, const Described &Use);

  Function &Region;
  Signature &Made;
  SmallPtrSet<const User *, 32> UseMarkers;
  /// Each stands for a parameter, until there is a function to have them.
  SmallVector<Instruction *> Placeholders;
};

/// Says whether nothing else is done with \p Address.
bool Rewriter::findReads(Value &Address, uint64_t Offset,
                         SmallVectorImpl<Read> &Found) const {
  return all_of(Address.users(), [&](User *Each) {
    if (auto *Step = dyn_cast<GetElementPtrInst>(Each)) {
      APInt Further(64, 0);
      return Step->accumulateConstantOffset(Region.getDataLayout(), Further) &&
             !Further.isNegative() &&
             findReads(*Step, Offset + Further.getZExtValue(), Found);
    }
    if (auto *Load = dyn_cast<LoadInst>(Each)) {
      Found.push_back({Load, Offset, 1});
      return Load->isSimple() && fitsWord(Load->getType());
    }
    auto *Copy = dyn_cast<MemCpyInst>(Each);
    auto *Length = Copy ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    if (!Length || Copy->getRawDest() == &Address)
      return UseMarkers.contains(Each);
    Found.push_back(
        {Copy, Offset, divideCeil(Length->getZExtValue(), WordSize)});
    return Length->getZExtValue() <= LongestCopy;
  });
}

Value *Rewriter::addParameter(Word Sent, Parameter Taken) {
  for (auto [Known, Placeholder] : zip(Made.Parameters, Placeholders))
    if (const Word &Other = Made.Words[Known.Word];
        Known.Held == Taken.Held && Other.Kind == Sent.Kind &&
        Other.Argument == Sent.Argument && Other.Offset == Sent.Offset)
      return Placeholder;
  Taken.Word = Made.Words.size();
  Made.Parameters.push_back(Taken);
  Made.Words.push_back(Sent);
  if (Taken.MayBePresent)
    Made.Words.push_back({GpuWord::Present, Sent.Argument, Sent.Offset});
  return Placeholders.emplace_back(
      new FreezeInst(PoisonValue::get(Taken.Held)));
}

void Rewriter::passByValue(ArrayRef<Read> Reads, unsigned Index,
                           const Described &Use) {
  auto Take = [&](Type *Held, uint64_t Offset) {
    return addParameter(
        {GpuWord::Bytes, Index, Offset,
         Region.getDataLayout().getTypeStoreSize(Held)},
        {Held, 0, Use.word(key::Pass) == Passing::SharedOrValue,
         Use.word(key::Pass) == Passing::Pointer && Use.flag(key::Restrict)});
  };
  for (const Read &Each : Reads) {
    if (auto *Copy = dyn_cast<MemCpyInst>(Each.At)) {
      IRBuilder<> Build(Copy);
      uint64_t Size = cast<ConstantInt>(Copy->getLength())->getZExtValue();
      for (uint64_t Done = 0; Done < Size; Done += WordSize)
        Build.CreateAlignedStore(
            Take(Build.getIntNTy(8 * std::min(Size - Done, WordSize)),
                 Each.Offset + Done),
            Build.CreatePtrAdd(Copy->getRawDest(), Build.getInt64(Done)),
            Align(1));
    } else {
      Each.At->replaceAllUsesWith(Take(Each.At->getType(), Each.Offset));
    }
    Each.At->eraseFromParent();
  }
}

void Rewriter::addArgument(LoadInst &Address, unsigned Index,
                           const Described &Use) {
  std::optional<Passing> Way = Use.word(key::Pass);
  SmallVector<Read> Reads;
  bool ByValue =
      findReads(Address, 0, Reads) && (Way != Passing::Shared || Reads.empty());
  uint64_t Words = Made.Words.size();
  for (const Read &Each : Reads) {
    Words += Each.Words * (Way == Passing::SharedOrValue ? 2 : 1);
    // A variable that was not bound locally may change while the region runs.
    ByValue &= Way != Passing::SharedOrValue || isOwn(*Each.At);
  }
  Value *Replacement = Constant::getNullValue(Address.getType());
  if (ByValue && (Words <= MostValueWords || Reads.empty()))
    passByValue(Reads, Index, Use);
  else if (Made.Words.size() < MostWords)
    Replacement =
        addParameter({GpuWord::Address, Index}, {Address.getType(), 0});
  else
    return;
  auto *Slot = cast<Instruction>(Address.getPointerOperand());
  Address.replaceAllUsesWith(Replacement);
  Address.eraseFromParent();
  Slot->eraseFromParent();
}

Function *Rewriter::finish() {
  if (Argument *Table = Region.getArg(0); !Table->use_empty())
    Table->replaceAllUsesWith(
        addParameter({GpuWord::Table}, {Table->getType(), 0}));
  SmallVector<Type *> Types;
  for (const Parameter &Each : Made.Parameters)
    Types.push_back(Each.Held);
  Function *New =
      Function::Create(FunctionType::get(Region.getReturnType(), Types, false),
                       GlobalValue::InternalLinkage, "", Region.getParent());
  New->takeName(&Region);
  New->addFnAttrs(
      AttrBuilder(New->getContext(), Region.getAttributes().getFnAttrs()));
  New->splice(New->begin(), &Region);
  Region.eraseFromParent();
  for (auto [Placeholder, Taken] : zip(Placeholders, New->args())) {
    Placeholder->replaceAllUsesWith(&Taken);
    Placeholder->deleteValue();
  }
  return New;
}

} // namespace

Signature Signature::ofTable(LLVMContext &Context) {
  return {{{GpuWord::Table}}, {{PointerType::getUnqual(Context), 0}}};
}

SmallVector<Type *> Signature::wordTypes() const {
  SmallVector<Type *> Types;
  for (const Parameter &Each : Parameters) {
    LLVMContext &Context = Each.Held->getContext();
    Types.push_back(Each.Held->isPointerTy() ? Each.Held
                                             : Type::getInt64Ty(Context));
    if (Each.MayBePresent)
      Types.push_back(PointerType::getUnqual(Context));
  }
  return Types;
}

Function *takeParameters(Function &Region, ArrayRef<Described> Uses,
                         Signature &Made) {
  SmallVector<std::pair<LoadInst *, unsigned>> Addresses;
  for (Instruction &Each : instructions(Region))
    if (std::optional<unsigned> Index = argumentIndex(&Each))
      Addresses.emplace_back(cast<LoadInst>(&Each), *Index);
  Rewriter Rewrite(Region, Made);
  for (auto [Address, Index] : Addresses)
    Rewrite.addArgument(*Address, Index, Uses[Index]);
  return Rewrite.finish();
}

Value *fromWord(IRBuilderBase &Build, Value *Sent, Type *Held) {
  if (Held->isPointerTy())
    return Build.CreateBitOrPointerCast(Sent, Held);
  return Build.CreateBitCast(
      Build.CreateTrunc(Sent, Build.getIntNTy(Held->getPrimitiveSizeInBits())),
      Held);
}

StoreInst *onlyStoreTo(AllocaInst &Variable) {
  if (!isSimpleVariable(Variable) ||
      count_if(Variable.users(), IsaPred<StoreInst>) != 1)
    return nullptr;
  return cast<StoreInst>(*find_if(Variable.users(), IsaPred<StoreInst>));
}

void forwardParameters(Function &Code) {
  for (Argument &Taken : Code.args())
    for (User *Each :
         to_vector(SmallSetVector<User *, 4>(from_range, Taken.users()))) {
      auto *Store = dyn_cast<StoreInst>(Each);
      auto *Variable =
          Store ? dyn_cast<AllocaInst>(Store->getPointerOperand()) : nullptr;
      if (!Variable || onlyStoreTo(*Variable) != Store ||
          any_of(Variable->users(), [&](User *Access) {
            return getLoadStoreType(Access) != Taken.getType();
          }))
        continue;
      Store->eraseFromParent();
      for (User *Load : make_early_inc_range(Variable->users())) {
        Load->replaceAllUsesWith(&Taken);
        cast<Instruction>(Load)->eraseFromParent();
      }
      Variable->eraseFromParent();
    }
}

} // namespace acctwin::pass
