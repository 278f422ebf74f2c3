// A variable moves when a region is outlined, and again in each loop that has
// its own copy. Each move is a #dbg_value of the address, with a final deref.
#include "compiler-pass/passes/DebugViews.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace acctwin::pass {

static bool isMove(const DbgVariableRecord &Record) {
  ArrayRef<uint64_t> Steps = Record.getExpression()->getElements();
  return Record.isDbgValue() && !Record.hasArgList() && !Steps.empty() &&
         all_of(Steps,
                [](uint64_t Each) { return Each == dwarf::DW_OP_deref; });
}

void relocateVariable(const Replacement &Change, Instruction &From) {
  if (isa<Constant>(Change.Old))
    return;
  SmallVector<DbgVariableRecord *> Records;
  findDbgUsers(Change.Old, Records);
  SmallPtrSet<const DILocalVariable *, 4> Done;
  for (DbgVariableRecord *Each : Records) {
    if ((!Each->isDbgDeclare() && !isMove(*Each)) ||
        !Done.insert(Each->getVariable()).second)
      continue;
    DIExpression *Steps = Each->getExpression();
    if (Each->isDbgDeclare())
      Steps = DIExpression::append(Steps, dwarf::DW_OP_deref);
    From.getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDbgVariableRecord(
            Change.New, Each->getVariable(), Steps, Each->getDebugLoc()),
        From.getIterator());
  }
}

void nameVersion(Function &Version, const Function &Original, Side For) {
  DISubprogram *Info = Version.getSubprogram();
  if (!Info || Info == Original.getSubprogram())
    return;
  std::string Name = Info->getName().str();
  if (auto [Host, Line] = Original.getName().rsplit(".line"); !Line.empty())
    Name += "_line" + Line.take_while(isDigit).str();
  Name += For == Side::Device ? "_kernel"
          : For == Side::Twin ? "_twin"
                              : "_traced";
  // A debugger would take the name from either of the last two.
  constexpr unsigned NameOperand = 2, DeclarationOperand = 6;
  Info->replaceOperandWith(NameOperand,
                           MDString::get(Version.getContext(), Name));
  Info->replaceOperandWith(DeclarationOperand, nullptr);
  Info->replaceLinkageName(nullptr);
}

static void pin(Function &Code, ArrayRef<DbgVariableRecord *> Records) {
  DbgVariableRecord &Model =
      **find_if(Records, [](auto *Each) { return isMove(*Each); });
  AllocaInst *Slot = makeLocal(Code, PointerType::getUnqual(Code.getContext()));
  Slot->getParent()->insertDbgRecordAfter(
      DbgVariableRecord::createDVRDeclare(Slot, Model.getVariable(),
                                          Model.getExpression(),
                                          Model.getDebugLoc()),
      Slot);
  for (DbgVariableRecord *Each : Records) {
    Value *Address = Each->getVariableLocationOp(0);
    Instruction *Next = Each->getMarker()->MarkedInstr;
    bool HasAddress = (Each->isDbgDeclare() || isMove(*Each)) && Address &&
                      Address->getType()->isPointerTy();
    Each->eraseFromParent();
    // A record, unlike a store, may come before what it names.
    if (auto *Defined = dyn_cast_if_present<Instruction>(Address);
        Defined && Defined->getParent() == Next->getParent() &&
        !Defined->comesBefore(Next))
      Next = Defined->getNextNode();
    if (HasAddress)
      new StoreInst(Address, Slot, Next->getIterator());
  }
}

void pinVariables(Module &Unit) {
  for (Function &Code : Unit) {
    if (!Code.getSubprogram() || !Code.getName().contains(".acctwin."))
      continue;
    MapVector<const DILocalVariable *, SmallVector<DbgVariableRecord *>>
        ByVariable;
    for (Instruction &Each : instructions(Code))
      for (DbgVariableRecord &Record : filterDbgVars(Each.getDbgRecordRange()))
        ByVariable[Record.getVariable()].push_back(&Record);
    for (auto &[Variable, Records] : ByVariable)
      if (any_of(Records, [](auto *Each) { return isMove(*Each); }))
        pin(Code, Records);
  }
}

} // namespace acctwin::pass
