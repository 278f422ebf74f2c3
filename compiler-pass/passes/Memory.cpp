// Points a kernel's or twin's accesses at its own side's memory.
#include "compiler-pass/passes/Memory.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "compiler-pass/passes/Sites.h"
#include "compiler-pass/passes/Types.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

namespace acctwin::pass {

void Globals::learn(const Directive &Declare) {
  for (const Clause &Each : Declare.Clauses)
    if (Each.size() && !Each.is(abi::Category::Pointer))
      Declared[Each.operand(0)] = Each.Keys;
}

GlobalVariable *Globals::siteOf(GlobalVariable &Variable) {
  GlobalVariable *&Site = Sites[&Variable];
  if (Site)
    return Site;
  Type *Element = Variable.getValueType();
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  KeyValues Use = describeVariable(demangle(Variable.getName()), Element,
                                   Variable.getDataLayout());
  if (Variable.getValueType()->isArrayTy())
    Use.set(key::Category, abi::Category::Aggregate);
  if (Variable.hasAttribute(marker::KeysAttribute))
    Use.merge(cantFail(KeyValues::parse(
        Variable.getAttribute(marker::KeysAttribute).getValueAsString())));
  else if (auto Known = Declared.find(&Variable); Known != Declared.end())
    Use.merge({{key::Name, Known->second.text(key::Name)},
               {key::Type, *Known->second.get(key::Type)},
               {key::Size, Known->second.number(key::Size)}});
  Use.set(key::Clause, ClauseKind::Use);
  Use.set(key::Operands, 0);
  Module &Unit = *Variable.getParent();
  return Site =
             makeSite(Unit, KeyValues{{key::Directive, DirectiveKind::Declare},
                                      {key::File, Unit.getSourceFileName()},
                                      {key::Line, 0},
                                      {key::Function, ""},
                                      {key::Clauses, std::array{Use}}});
}

void Globals::redirect(Function &Code) {
  expandGlobalExpressions(Code);
  MapVector<GlobalVariable *, SmallVector<Use *>> Mentions;
  for (Instruction &Each : instructions(Code))
    for (Use &Operand : Each.operands())
      if (auto *Variable = dyn_cast<GlobalVariable>(Operand);
          Variable && !Variable->isConstant() && !isLibraryGlobal(*Variable) &&
          !Variable->getName().starts_with("acctwin."))
        Mentions[Variable].push_back(&Operand);

  BasicBlock &Entry = Code.getEntryBlock();
  IRBuilder<> Build(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  for (auto &[Variable, Uses] : Mentions) {
    Type *Stored = Variable->getValueType();
    Value *Host = Variable;
    if (Variable->isThreadLocal())
      Host = Build.CreateThreadLocalAddress(Variable);
    Value *Own = queryRuntime(
        Build, "global", Build.getPtrTy(),
        {siteOf(*Variable), Host,
         Build.getInt64(Stored->isSized()
                            ? Code.getDataLayout().getTypeAllocSize(Stored)
                            : 0)});
    for (Use *Operand : Uses)
      if (Variable->isThreadLocal() && isa<IntrinsicInst>(Operand->getUser()))
        Operand->getUser()->replaceAllUsesWith(Own);
      else
        Operand->set(Own);
  }
}

/// The type that \p Mention of a pointer shows it to point to, if that has
/// floating values. Other memory can be compared as bytes.
static Type *typeShownBy(const Use &Mention) {
  const User *Reader = Mention.getUser();
  if (getLoadStorePointerOperand(Reader) == Mention.get()) {
    Type *Accessed = getLoadStoreType(Reader);
    return Accessed->isFloatingPointTy() ? Accessed : nullptr;
  }
  const auto *Step = dyn_cast<GetElementPtrInst>(Reader);
  if (!Step || !Step->getSourceElementType()->isSized())
    return nullptr;
  Type *Element = Step->getSourceElementType();
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  bool IsIndexed = !isa<Constant>(Step->getOperand(1));
  return Element->isFloatingPointTy() ||
                 (Element->isStructTy() && IsIndexed &&
                  anyScalar(describeType(Element, Step->getDataLayout()),
                            Step->getContext(),
                            [](Scalar Kind) {
                              return Kind.Part->isFloatingPointTy();
                            }))
             ? Element
             : nullptr;
}

/// Adds the values that \p Mention hands its pointer on to, through variables
/// and calls, and moved by no more than bytes.
static void addCopies(const Use &Mention, SetVector<const Value *> &Copies) {
  const User *Reader = Mention.getUser();
  const auto *Step = dyn_cast<GetElementPtrInst>(Reader);
  if (isa<PHINode, SelectInst>(Reader) ||
      (Step && Step->getSourceElementType()->isIntegerTy(8))) {
    Copies.insert(Reader);
  } else if (isa<StoreInst>(Reader) && Mention.getOperandNo() == 0 &&
             isa<AllocaInst>(Reader->getOperand(1))) {
    for (const User *Each : Reader->getOperand(1)->users())
      if (isa<LoadInst>(Each))
        Copies.insert(Each);
  } else if (const auto *Return = dyn_cast<ReturnInst>(Reader)) {
    for (const User *Each : Return->getFunction()->users())
      if (isa<CallBase>(Each))
        Copies.insert(Each);
  } else if (const auto *Call = dyn_cast<CallBase>(Reader)) {
    const Function *Callee = calleeOf(*Call);
    if (Callee && Callee->getName() == "__acctwin_twin_pointer")
      Copies.insert(Call);
    else if (Callee && Mention.getOperandNo() < Callee->arg_size())
      Copies.insert(Callee->getArg(Mention.getOperandNo()));
  }
}

static Constant *describeTarget(Instruction &Pointer) {
  constexpr size_t MostCopies = 64;
  SetVector<const Value *> Copies;
  Copies.insert(&Pointer);
  for (size_t Next = 0; Next < std::min(Copies.size(), MostCopies); ++Next)
    for (const Use &Mention : Copies[Next]->uses()) {
      if (Type *Shown = typeShownBy(Mention))
        return makeText(
            *Pointer.getModule(),
            formatv("{0}", describeType(Shown, Pointer.getDataLayout())).str());
      addCopies(Mention, Copies);
    }
  return ConstantPointerNull::get(cast<PointerType>(Pointer.getType()));
}

void translateLoadedPointers(Function &Code) {
  DenseMap<const AllocaInst *, bool> Simple;
  SmallVector<Instruction *> Found;
  for (Instruction &Each : instructions(Code)) {
    if (!isa<LoadInst, IntToPtrInst>(Each) || !Each.getType()->isPointerTy() ||
        Each.use_empty() || isOwn(Each))
      continue;
    // Whatever was stored in a plain variable has been translated already.
    if (auto *Local = dyn_cast<AllocaInst>(Each.getOperand(0))) {
      auto [Known, IsNew] = Simple.try_emplace(Local);
      if (IsNew)
        Known->second = isSimpleVariable(*Local);
      if (Known->second)
        continue;
    }
    if (auto *Global = dyn_cast<GlobalVariable>(Each.getOperand(0));
        !Global || !isLibraryGlobal(*Global))
      Found.push_back(&Each);
  }
  for (Instruction *Each : Found) {
    IRBuilder<> Build(Each->getNextNode());
    CallInst *Own = queryRuntime(Build, "twin_pointer", Build.getPtrTy(),
                                 {Each, describeTarget(*Each)});
    Each->replaceUsesWithIf(
        Own, [&](const Use &Mention) { return Mention.getUser() != Own; });
  }
}

} // namespace acctwin::pass
