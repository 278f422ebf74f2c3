// Moves GPU code out of the host's module, into bitcode in its object file.
#include "compiler-pass/gpu/Embedding.h"
#include "acctwin/abi/Gpu.h"
#include "acctwin/abi/GpuLaunch.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace acctwin::pass {

/// Before the constructors of the program, and those of `declare`.
static constexpr int RegistrationPriority = 100;

void markUnsupported(IRBuilderBase &Build, const Twine &What) {
  Build.CreateCall(Build.GetInsertBlock()->getModule()->getOrInsertFunction(
      (bitcode::UnsupportedPrefix + What).str(), Build.getVoidTy()));
}

Embedding::Embedding(Module &Unit, StringRef Targets)
    : Unit(Unit), Targets(Targets) {
  Type *Pointer = PointerType::getUnqual(Unit.getContext());
  Description = new GlobalVariable(
      Unit,
      StructType::get(Type::getInt64Ty(Unit.getContext()), Pointer, Pointer,
                      Pointer),
      true, GlobalValue::InternalLinkage, nullptr, "acctwin.gpu.unit");
}

static GlobalVariable *makeConstant(Module &Unit, Constant *Value,
                                    const Twine &Name) {
  auto *Made = new GlobalVariable(Unit, Value->getType(), true,
                                  GlobalValue::InternalLinkage, Value, Name);
  Made->setAlignment(Align(8));
  return Made;
}

GlobalVariable *Embedding::declareRegion() {
  IRBuilder<> Build(Unit.getContext());
  return makeConstant(Unit,
                      Constant::getNullValue(StructType::get(Build.getPtrTy(),
                                                             Build.getInt64Ty(),
                                                             Build.getPtrTy())),
                      "acctwin.gpu.region");
}

void Embedding::defineRegion(GlobalVariable &Region, uint64_t Number,
                             ArrayRef<Function *> Demands) {
  IRBuilder<> Build(Unit.getContext());
  SmallVector<Constant *> Entries;
  for (Function *Each : Demands)
    Entries.push_back(Each ? Each : Constant::getNullValue(Build.getPtrTy()));
  Region.setInitializer(ConstantStruct::getAnon(
      {Description, Build.getInt64(Number),
       makeConstant(Unit, ConstantStruct::getAnon(Entries),
                    "acctwin.gpu.demands")}));
}

/// Whether the image can have a copy of \p Value, and of all that it points to.
static bool isCopyable(const Constant *Value,
                       SmallPtrSetImpl<const Constant *> &Seen) {
  if (isa<ConstantData>(Value) || !Seen.insert(Value).second)
    return true;
  if (const auto *Variable = dyn_cast<GlobalVariable>(Value))
    return Variable->isConstant() && Variable->hasDefinitiveInitializer() &&
           isCopyable(Variable->getInitializer(), Seen);
  return !isa<GlobalValue, BlockAddress>(Value) &&
         all_of(Value->operands(), [&](const Use &Part) {
           return isCopyable(cast<Constant>(Part), Seen);
         });
}

static bool isOnlyOnHost(const GlobalValue &Named) {
  SmallPtrSet<const Constant *, 8> Seen;
  const auto *Variable = dyn_cast<GlobalVariable>(&Named);
  if (Variable && !Variable->isConstant())
    return false;
  return !Named.getName().starts_with("acctwin.combine") &&
         !isCopyable(&Named, Seen);
}

Value *Embedding::askFor(IRBuilderBase &Build, Constant *Site, Constant *Host,
                         Constant *Size) {
  Constant *Entry = ConstantStruct::getAnon({Site, Host, Size});
  Table.insert(Entry);
  return Build.CreateCall(Unit.getOrInsertFunction(bitcode::GlobalFunction,
                                                   Build.getPtrTy(),
                                                   Build.getInt64Ty()),
                          {Build.getInt64(find(Table, Entry) - Table.begin())});
}

void Embedding::replaceGlobalCall(CallInst &Call) {
  IRBuilder<> Build(&Call);
  Value *Address = PoisonValue::get(Call.getType());
  if (auto *Host = dyn_cast<Constant>(Call.getArgOperand(1)))
    Address = askFor(Build, cast<Constant>(Call.getArgOperand(0)), Host,
                     cast<Constant>(Call.getArgOperand(2)));
  else // The call is at the function's start, and a use may be in dead code.
    for (User *Each : Call.users()) {
      auto *At = cast<Instruction>(Each);
      Build.SetInsertPoint(isa<PHINode>(At) ? &Call : At);
      markUnsupported(Build, "uses a thread-local variable in a routine");
    }
  Call.replaceAllUsesWith(Address);
  Call.eraseFromParent();
}

void Embedding::replaceHostAddresses(Function &Code) {
  for (Instruction &Each : make_early_inc_range(instructions(Code)))
    if (auto *Call = dyn_cast<CallInst>(&Each);
        Call && Call->getCalledOperand()->getName() == "__acctwin_global")
      replaceGlobalCall(*Call);

  BasicBlock &Entry = Code.getEntryBlock();
  IRBuilder<> Build(&Entry, Entry.begin());
  DenseMap<GlobalValue *, Value *> Known;
  for (Instruction &Each : instructions(Code))
    for (Use &Operand : Each.operands()) {
      auto *Named = dyn_cast<GlobalValue>(Operand);
      auto *Call = dyn_cast<CallInst>(&Each);
      if (!Named || (Call && Call->isCallee(&Operand)) ||
          Named->isThreadLocal() || !isOnlyOnHost(*Named))
        continue;
      Value *&Address = Known[Named];
      if (!Address)
        Address = askFor(Build, ConstantPointerNull::get(Build.getPtrTy()),
                         Named, Build.getInt64(0));
      Operand.set(Address);
    }
}

/// Whether only GPU code has a use for \p Named, which the lowering made.
static bool isHelper(const GlobalValue &Named) {
  return Named.getName().starts_with("acctwin.combine") ||
         Named.getSection() == ACCTWIN_SHARED_SECTION;
}

static void collect(Value *Operand, SetVector<GlobalValue *> &Defined) {
  SmallPtrSet<const Constant *, 8> Seen;
  if (auto *Named = dyn_cast<GlobalValue>(Operand)) {
    if ((isHelper(*Named) || isCopyable(Named, Seen)) && Defined.insert(Named))
      if (auto *Variable = dyn_cast<GlobalVariable>(Named))
        collect(Variable->getInitializer(), Defined);
  } else if (isa<ConstantExpr, ConstantAggregate>(Operand)) {
    for (Value *Part : cast<Constant>(Operand)->operands())
      collect(Part, Defined);
  }
}

static std::string writeBitcode(const Module &Unit,
                                const SetVector<GlobalValue *> &Defined) {
  ValueToValueMapTy Map;
  std::unique_ptr<Module> Copy =
      CloneModule(Unit, Map, [&](const GlobalValue *Named) {
        return Defined.contains(Named);
      });
  StripDebugInfo(*Copy);
  Copy->setModuleInlineAsm("");
  for (NamedMDNode &Node : make_early_inc_range(Copy->named_metadata()))
    Copy->eraseNamedMetadata(&Node);
  for (GlobalIFunc &Each : make_early_inc_range(Copy->ifuncs()))
    if (Each.use_empty())
      Each.eraseFromParent();
  for (GlobalObject &Each : make_early_inc_range(Copy->global_objects())) {
    Each.setComdat(nullptr);
    Each.removeDeadConstantUsers();
    if (Each.isDeclaration() && Each.use_empty())
      Each.eraseFromParent();
    else if (isa<GlobalVariable>(Each) && !Each.isDeclaration())
      Each.setLinkage(GlobalValue::InternalLinkage);
  }
  if (verifyModule(*Copy, &errs()))
    Unit.getContext().emitError(
        "acctwin made invalid GPU code; please report it");
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  WriteBitcodeToFile(*Copy, Out);
  return Bytes;
}

void Embedding::addRegistration(uint64_t Id) {
  IRBuilder<> Build(Unit.getContext());
  auto *Program = new GlobalVariable(Unit, Build.getInt8Ty(), true,
                                     GlobalValue::ExternalWeakLinkage, nullptr,
                                     abi::GpuProgramSymbol);
  Program->setVisibility(GlobalValue::HiddenVisibility);
  Description->setInitializer(ConstantStruct::getAnon(
      {Build.getInt64(Id), makeText(Unit, Targets), Program,
       makeConstant(
           Unit,
           ConstantStruct::getAnon(Unit.getContext(), Table.getArrayRef()),
           "acctwin.gpu.globals")}));

  Function *Register = Function::Create(
      FunctionType::get(Build.getVoidTy(), false), GlobalValue::InternalLinkage,
      "acctwin.gpu.register", Unit);
  Build.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Register));
  callRuntime(Build, "gpu_register", Build.getVoidTy(), {Description});
  Build.CreateRetVoid();
  appendToGlobalCtors(Unit, Register, RegistrationPriority);
}

void Embedding::finish(ArrayRef<Function *> Moved) {
  SetVector<GlobalValue *> Defined(Moved.begin(), Moved.end());
  for (Function *Code : Moved)
    for (Instruction &Each : instructions(*Code))
      for (Value *Operand : Each.operands())
        collect(Operand, Defined);
  std::string Bytes = writeBitcode(Unit, Defined);
  uint64_t Id = xxh3_64bits(Bytes) | 1;

  for (Function *Code : Moved)
    Code->dropAllReferences();
  for (GlobalValue *Named : Defined) {
    Named->removeDeadConstantUsers();
    if (isa<Function>(Named) || isHelper(*Named))
      Named->eraseFromParent();
  }

  IRBuilder<> Build(Unit.getContext());
  GlobalVariable *Code = makeConstant(
      Unit,
      ConstantStruct::getAnon(
          {Build.getInt64(Id), Build.getInt64(Bytes.size()),
           ConstantDataArray::getString(Unit.getContext(), Bytes, false)}),
      "acctwin.gpu.code");
  Code->setSection(abi::GpuCodeSection);
  appendToUsed(Unit, {Code});
  addRegistration(Id);
}

} // namespace acctwin::pass
