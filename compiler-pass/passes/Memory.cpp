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

/// The floating type that \p Pointer is used to reach, if that is plain. Other
/// memory can be compared as bytes.
static Constant *describeTarget(Instruction &Pointer) {
  for (User *Each : Pointer.users())
    if (auto *Step = dyn_cast<GetElementPtrInst>(Each);
        Step && Step->getSourceElementType()->isFloatingPointTy())
      return makeText(*Pointer.getModule(),
                      formatv("{0}", describeType(Step->getSourceElementType(),
                                                  Pointer.getDataLayout()))
                          .str());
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
