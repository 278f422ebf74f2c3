// Makes kernels ones that libomptarget can launch.
#include "compiler-pass/gpu/link/Entries.h"
#include "acctwin/abi/GpuLaunch.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "compiler-pass/gpu/link/Program.h"
#include "llvm/IR/IRBuilder.h"

namespace acctwin::link {

static constexpr unsigned WordSize = sizeof(uint64_t);
static constexpr unsigned LaunchWords = sizeof(abi::GpuLaunch) / WordSize;

/// A new kernel with the name and keys of \p Old, which is one no longer.
static Function *takeOver(Function &Old, ArrayRef<Type *> Parameters) {
  LLVMContext &Context = Old.getContext();
  Function *New = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Parameters, false),
      GlobalValue::ExternalLinkage, "", Old.getParent());
  New->takeName(&Old);
  New->setVisibility(GlobalValue::ProtectedVisibility);
  New->addFnAttr(Old.getFnAttribute(bitcode::KernelAttribute));
  Old.removeFnAttr(bitcode::KernelAttribute);
  Old.setName(New->getName() + ".body");
  Old.setLinkage(GlobalValue::InternalLinkage);
  BasicBlock::Create(Context, "", New);
  return New;
}

static bool watchesStops(Function &Kernel) {
  SetVector<Function *> Reached = reachableFrom(Kernel);
  return all_of(std::array{"__acctwin_gpu_barrier", "__acctwin_gpu_leave"},
                [&](const char *Name) {
                  return Reached.contains(
                      Kernel.getParent()->getFunction(Name));
                });
}

static Value *wordAt(IRBuilder<> &Build, Value *Words, uint64_t Index) {
  return Build.CreateConstInBoundsGEP1_64(Build.getInt64Ty(), Words, Index);
}

void addEntry(Function &Kernel, Maker For) {
  IRBuilder<> Build(Kernel.getContext());
  // libomptarget passes a pointer of its own before the arguments.
  SmallVector<Type *> Words(1 + abi::GpuLaunch::Pointers, Build.getPtrTy());
  Words.resize(1 + LaunchWords, Build.getInt64Ty());
  append_range(Words, Kernel.getFunctionType()->params().drop_front());
  std::string Lanes =
      std::to_string(keysOf(Kernel).getInteger("lanes").value_or(1));
  Function *Entry = takeOver(Kernel, Words);
  Kernel.addFnAttr(Attribute::AlwaysInline);

  Build.SetInsertPoint(&Entry->getEntryBlock());
  Type *Room =
      ArrayType::get(Build.getInt64Ty(), sizeof(abi::GpuLane) / WordSize);
  Value *Lane = Build.CreateAlloca(Room);
  Build.CreateMemSet(Lane, Build.getInt8(0), sizeof(abi::GpuLane),
                     Align(WordSize));
  for (unsigned Index = 0; Index < LaunchWords; ++Index)
    Build.CreateStore(Entry->getArg(1 + Index), wordAt(Build, Lane, Index));
  Build.CreateStore(
      Build.getInt64(watchesStops(Kernel)),
      wordAt(Build, Lane, offsetof(abi::GpuLane, WatchesStops) / WordSize));
  SmallVector<Value *> Arguments{Lane};
  for (Argument &Own : drop_begin(Kernel.args())) {
    Argument *Sent = Entry->getArg(LaunchWords + Own.getArgNo());
    if (Own.hasNoAliasAttr())
      Sent->addAttr(Attribute::NoAlias);
    Arguments.push_back(Sent);
  }
  Build.CreateCall(&Kernel, Arguments);
  Build.CreateRetVoid();

  if (For == Maker::Nvidia) {
    Entry->setCallingConv(CallingConv::PTX_Kernel);
    Entry->addFnAttr("nvvm.maxntid", Lanes);
  } else if (For == Maker::Amd) {
    Entry->setCallingConv(CallingConv::AMDGPU_KERNEL);
    Entry->addFnAttr("amdgpu-flat-work-group-size", "1," + Lanes);
    Entry->addFnAttr("uniform-work-group-size", "true");
  }
}

void addFiberEntry(Function &Entry) {
  Module &Code = *Entry.getParent();
  IRBuilder<> Build(Code.getContext());
  Type *Void = Build.getVoidTy(), *Pointer = Build.getPtrTy();
  Function *Launch = takeOver(Entry, Entry.getFunctionType()->params());
  Entry.setCallingConv(CallingConv::C);

  Function *Lane = Function::Create(FunctionType::get(Void, {Pointer}, false),
                                    GlobalValue::InternalLinkage,
                                    Launch->getName() + ".lane", Code);
  Build.SetInsertPoint(BasicBlock::Create(Code.getContext(), "", Lane));
  SmallVector<Value *> Arguments{Constant::getNullValue(Pointer)};
  for (auto [Index, Word] : enumerate(drop_begin(Entry.args())))
    Arguments.push_back(Build.CreateLoad(
        Word.getType(), wordAt(Build, Lane->getArg(0), Index)));
  Build.CreateCall(&Entry, Arguments);
  Build.CreateRetVoid();

  Build.SetInsertPoint(&Launch->getEntryBlock());
  Value *Words = Build.CreateAlloca(
      ArrayType::get(Build.getInt64Ty(), Launch->arg_size() - 1));
  for (auto [Index, Word] : enumerate(drop_begin(Launch->args())))
    Build.CreateStore(&Word, wordAt(Build, Words, Index));
  Build.CreateCall(Code.getOrInsertFunction("__acctwin_target_launch", Void,
                                            Pointer, Pointer),
                   {Words, Lane});
  Build.CreateRetVoid();
}

} // namespace acctwin::link
