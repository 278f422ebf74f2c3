// Whether a callee has checks is known only when the program runs. The runtime
// then decides how to learn what it does.
#include "compiler-pass/passes/HostCalls.h"
#include "acctwin/abi/Host.h"
#include "compiler-pass/passes/Addresses.h"
#include "compiler-pass/passes/Library.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/Analysis/ValueTracking.h"

namespace acctwin::pass {

/// These run the program's own code, or never look at its values.
static bool isOfLanguage(StringRef Name) {
  return any_of(ArrayRef<StringRef>{"acc_", "pcast_", "pgi_", "omp_",
                                    "pthread_", "__kmpc_", "__tgt_", "__cxa_",
                                    "_Unwind_", "__atomic_", "_QMopenacc",
                                    "_ZNSt6thread"},
                [&](StringRef Start) { return Name.starts_with(Start); });
}

static bool isVariablePointer(const Use &Argument) {
  if (Argument->getType() != PointerType::getUnqual(Argument->getContext()) ||
      isa<ConstantPointerNull, Function>(Argument) ||
      cast<CallBase>(Argument.getUser())
          ->isByValArgument(Argument.getOperandNo()))
    return false;
  const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Argument));
  return !Global || !Global->isConstant();
}

static bool isKnownChecked(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && !Callee->isDeclaration();
}

bool mayCallLibrary(const CallBase &Call) {
  if (Call.isInlineAsm() || Call.isMustTailCall() || isa<CallBrInst>(Call) ||
      Call.hasFnAttr(Attribute::ReturnsTwice) || isKnownChecked(Call) ||
      !any_of(Call.args(), isVariablePointer))
    return false;
  const Function *Callee = calleeOf(Call);
  if (!Callee)
    return true;
  Known Nature = classify(*Callee);
  return !isOfLanguage(Callee->getName()) &&
         (Nature == Known::No || Nature == Known::Memory ||
          (Callee->getName().starts_with("_FortranA") &&
           Nature != Known::Stops));
}

/// Flang gives a callee a descriptor in the caller's own frame.
static bool isDescriptor(const Value *Pointer) {
  const auto *Local = dyn_cast<AllocaInst>(Pointer);
  auto *Held =
      Local ? dyn_cast<StructType>(Local->getAllocatedType()) : nullptr;
  IRBuilder<> Build(Pointer->getContext());
  Type *Byte = Build.getInt8Ty();
  Type *Start[] = {Build.getPtrTy(),
                   Build.getInt64Ty(),
                   Build.getInt32Ty(),
                   Byte,
                   Byte,
                   Byte,
                   Byte};
  return Held && Held->isLiteral() &&
         Held->elements().take_front(std::size(Start)) == ArrayRef(Start);
}

static Value *widen(IRBuilder<> &Build, Value *Given) {
  Type *Word = Build.getInt64Ty();
  return Given->getType()->isPointerTy() ? Build.CreatePtrToInt(Given, Word)
         : Given->getType()->isIntegerTy()
             ? Build.CreateSExtOrTrunc(Given, Word)
             : Build.getInt64(0);
}

static Constant *makeSite(HostHooks &Hooks, CallBase &Call, unsigned Count) {
  uint64_t Pointers = 0, Descriptors = 0;
  for (unsigned Index = 0; Index < Count; ++Index)
    if (isVariablePointer(Call.getArgOperandUse(Index))) {
      Pointers |= uint64_t{1} << Index;
      Descriptors |= uint64_t(isDescriptor(Call.getArgOperand(Index))) << Index;
    }
  IRBuilder<> Build(&Call);
  const Function *Callee = calleeOf(Call);
  Constant *Fields = ConstantStruct::getAnon(
      {Hooks.place(Call),
       makeText(*Call.getModule(), Callee ? Callee->getName() : ""),
       Build.getInt64(Pointers), Build.getInt64(Descriptors),
       Build.getInt64(Count), Constant::getNullValue(Build.getPtrTy())});
  return new GlobalVariable(*Call.getModule(), Fields->getType(), false,
                            GlobalValue::PrivateLinkage, Fields,
                            "acctwin.library");
}

void reportLibraryCall(HostHooks &Hooks, CallBase &Call) {
  unsigned Count =
      std::min<unsigned>(Call.arg_size(), abi::LibrarySite::MostArguments);
  Constant *Site = makeSite(Hooks, Call, Count);
  IRBuilder<> Build(&Call);
  Type *Word = Build.getInt64Ty();
  AllocaInst *Arguments =
      makeLocal(*Call.getFunction(), ArrayType::get(Word, Count));

  BasicBlock *Before = Call.getParent();
  Value *Callee = Call.getCalledOperand();
  Value *Prefix = Build.CreateIntToPtr(
      Build.CreateAnd(widen(Build, Callee), -abi::CheckedAlignment),
      Build.getPtrTy());
  HostHooks::enterIf(Build,
                     Build.CreateICmpNE(Build.CreateLoad(Word, Prefix, true),
                                        Build.getInt64(abi::CheckedPrefix)));
  Build.CreateLifetimeStart(Arguments);
  for (unsigned Index = 0; Index < Count; ++Index)
    Build.CreateStore(widen(Build, Call.getArgOperand(Index)),
                      Build.CreateConstGEP1_32(Word, Arguments, Index));
  CallInst *Begun = callRuntime(Build, "library_begin", Build.getPtrTy(),
                                {Site, Callee, Arguments});
  Build.CreateLifetimeEnd(Arguments);

  Build.SetInsertPoint(&Call);
  PHINode *Pending = Build.CreatePHI(Build.getPtrTy(), 2);
  Pending->addIncoming(Constant::getNullValue(Build.getPtrTy()), Before);
  Pending->addIncoming(Begun, Begun->getParent());
  HostHooks::moveAfter(Build, Call);
  HostHooks::enterIf(Build, Build.CreateIsNotNull(Pending));
  callRuntime(Build, "library_end", Build.getVoidTy(),
              {Pending, widen(Build, &Call)});
}

void markChecked(Function &Code) {
  // The address of a function that only this file calls is never looked at.
  if (Code.isDeclarationForLinker() || Code.hasPrefixData() ||
      (Code.hasLocalLinkage() && !Code.hasAddressTaken()) ||
      Code.getAlign().valueOrOne() > abi::CheckedAlignment)
    return;
  Code.setAlignment(Align(abi::CheckedAlignment));
  Code.setPrefixData(ConstantInt::get(Type::getInt64Ty(Code.getContext()),
                                      abi::CheckedPrefix));
}

// Clang reads the parts through a struct type of its own, or reads a struct of
// one register as a whole.
const Use *passesPartOfStruct(const Instruction &Load) {
  if (!isa<LoadInst>(Load) || !Load.hasOneUse())
    return nullptr;
  const Use &Only = *Load.use_begin();
  const auto *Call = dyn_cast<CallBase>(Only.getUser());
  if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm() ||
      Call->getFunctionType()->isVarArg() || !Call->isArgOperand(&Only) ||
      (calleeOf(*Call) && classify(*Call) == Known::Runtime))
    return nullptr;
  const Value *From = Load.getOperand(0);
  if (const auto *Local = dyn_cast<AllocaInst>(From))
    return Local->getAllocatedType()->isStructTy() ? &Only : nullptr;
  const auto *Member = dyn_cast<GEPOperator>(From);
  if (!Member || Member->getNumIndices() > 2)
    return nullptr;
  const auto *Through = dyn_cast<StructType>(Member->getSourceElementType());
  return (Through && Through->isLiteral()) ||
                 Member->getResultElementType()->isStructTy()
             ? &Only
             : nullptr;
}

StoreInst *receivesPartOfStruct(Argument &Passed) {
  auto *Store = Passed.hasOneUse() && !Passed.getType()->isPointerTy()
                    ? dyn_cast<StoreInst>(Passed.user_back())
                    : nullptr;
  const auto *Local =
      Store ? dyn_cast<AllocaInst>(getUnderlyingObject(Store->getOperand(1)))
            : nullptr;
  return Local && Local->getAllocatedType()->isStructTy() ? Store : nullptr;
}

void reportPassing(HostHooks &Hooks, Guarded Guard, const Use &Argument) {
  auto &Call = *cast<CallBase>(Argument.getUser());
  unsigned Index = Argument.getOperandNo();
  bool IsWhole = Call.isByValArgument(Index);
  IRBuilder<> Build(&Call);
  Value *From = IsWhole ? Argument.get() : getLoadStorePointerOperand(Argument);
  Value *Bytes = Build.getInt64(Call.getDataLayout().getTypeAllocSize(
      IsWhole ? Call.getParamByValType(Index) : Argument->getType()));
  HostHooks::guard(Build, Guard, From, Bytes);
  callRuntime(Build, "host_pass", Build.getVoidTy(),
              {Hooks.place(Call, abi::Statement::Copies),
               isKnownChecked(Call) ? Constant::getNullValue(Build.getPtrTy())
                                    : Call.getCalledOperand(),
               From, Bytes, Build.getInt64(Index)});
}

void reportReceiving(Argument &Passed) {
  Function &Code = *Passed.getParent();
  const DataLayout &Layout = Code.getDataLayout();
  StoreInst *Part = receivesPartOfStruct(Passed);
  IRBuilder<> Build(Part
                        ? Part->getNextNode()
                        : &*Code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *Count = Build.getInt32Ty();
  HostHooks::enterIf(
      Build,
      Build.CreateIsNotNull(Build.CreateLoad(
          Count, HostHooks::threadLocal(Build, "__acctwin_passing", Count))));
  uint64_t Size = Part ? Layout.getTypeAllocSize(Passed.getType())
                       : Passed.getPassPointeeByValueCopySize(Layout);
  callRuntime(Build, "host_receive", Build.getVoidTy(),
              {Part ? Part->getPointerOperand() : &Passed, Build.getInt64(Size),
               Build.getInt64(Passed.getArgNo())});
}

} // namespace acctwin::pass
