// Joins the GPU code of a program's object files.
#include "compiler-pass/gpu/link/Program.h"
#include "acctwin/abi/Gpu.h"
#include "acctwin/abi/GpuLaunch.h"
#include "compiler-pass/gpu/Bitcode.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

#include <map>

namespace acctwin::link {

json::Object keysOf(const Function &Kernel) {
  Expected<json::Value> Parsed = json::parse(
      Kernel.getFnAttribute(bitcode::KernelAttribute).getValueAsString());
  if (Parsed && Parsed->getAsObject())
    return std::move(*Parsed->getAsObject());
  consumeError(Parsed.takeError());
  return {};
}

std::optional<std::string> placeOfKernel(const Function &Code) {
  if (!Code.hasFnAttribute(bitcode::KernelAttribute))
    return std::nullopt;
  return keysOf(Code).getString("place").value_or("").str();
}

SetVector<Function *> reachableFrom(Function &Root) {
  SetVector<Function *> Found;
  Found.insert(&Root);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Instruction &Each : instructions(Found[Next]))
      for (Value *Operand : Each.operands())
        if (auto *Named = dyn_cast<Function>(Operand))
          Found.insert(Named);
  return Found;
}

void keepOnlyKernels(Module &Code) {
  for (GlobalObject &Each : Code.global_objects()) {
    auto *Kernel = dyn_cast<Function>(&Each);
    if (Each.isDeclaration() || Each.hasAppendingLinkage() ||
        (Kernel && placeOfKernel(*Kernel)))
      continue;
    Each.setComdat(nullptr);
    Each.setLinkage(GlobalValue::InternalLinkage);
  }
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(Code, Unused);
}

namespace {

enum class Origin : uint8_t { Own, SharedLibrary };

class Joiner {
public:
  explicit Joiner(LLVMContext &Context) : Context(Context) {}

  Error addFile(StringRef Path, Origin From);
  bool hasCode() const { return Joined != nullptr; }
  Program finish();

private:
  struct Global {
    uint64_t Unit;
    uint64_t Index;
  };
  /// Its kernels, by nest.
  using Region = std::map<uint64_t, Function *>;

  Error addUnit(uint64_t Id, StringRef Bytes, Origin From);
  void prepare(Module &Unit, uint64_t Id, Origin From);
  Function *addService(StringRef Name, Type *Last);
  json::Object describe(const Region &Described);

  LLVMContext &Context;
  std::unique_ptr<Module> Joined;
  SetVector<uint64_t> Units;
  /// By the number in each request for an address.
  std::vector<Global> Requests;
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> Slots;
};

void Joiner::prepare(Module &Unit, uint64_t Id, Origin From) {
  for (Function &Each : make_early_inc_range(Unit)) {
    if (placeOfKernel(Each) && From == Origin::SharedLibrary) {
      Each.eraseFromParent();
    } else if (placeOfKernel(Each)) {
      json::Object Keys = keysOf(Each);
      Keys["unit"] = Id;
      Each.setName(
          formatv("acctwin_{0:x-}_{1}_{2}", Id, Keys["region"], Keys["nest"]));
      Each.addFnAttr(bitcode::KernelAttribute,
                     formatv("{0}", json::Value(std::move(Keys))).str());
    } else if (!Each.isDeclaration() && !Each.hasLocalLinkage() &&
               From == Origin::SharedLibrary) {
      Each.setLinkage(GlobalValue::WeakAnyLinkage);
    }
  }
  if (Function *Ask = Unit.getFunction(bitcode::GlobalFunction))
    for (User *Call : Ask->users()) {
      auto *Index = cast<ConstantInt>(Call->getOperand(0));
      Call->setOperand(0, ConstantInt::get(Index->getType(), Requests.size()));
      Requests.push_back({Id, Index->getZExtValue()});
    }
}

Error Joiner::addUnit(uint64_t Id, StringRef Bytes, Origin From) {
  if (!Units.insert(Id))
    return Error::success();
  Expected<std::unique_ptr<Module>> Unit =
      parseBitcodeFile(MemoryBufferRef(Bytes, "GPU code"), Context);
  if (!Unit)
    return Unit.takeError();
  prepare(**Unit, Id, From);
  if (!Joined)
    Joined = std::move(*Unit);
  else if (Linker::linkModules(*Joined, std::move(*Unit)))
    return createStringError("cannot join the GPU code of the object files");
  return Error::success();
}

Expected<StringRef> findCode(const object::ObjectFile &File) {
  for (const object::SectionRef &Section : File.sections())
    if (expectedToOptional(Section.getName()) == abi::GpuCodeSection)
      return Section.getContents();
  return "";
}

Error Joiner::addFile(StringRef Path, Origin From) {
  auto File = object::ObjectFile::createObjectFile(Path);
  // A library may be a linker script.
  if (!File) {
    consumeError(File.takeError());
    return Error::success();
  }
  Expected<StringRef> Rest = findCode(*File->getBinary());
  if (!Rest)
    return Rest.takeError();
  abi::GpuCodeHeader Header{};
  // A unit's number is odd, so its first byte is not padding.
  while (!(*Rest = Rest->ltrim('\0')).empty()) {
    std::memcpy(&Header, Rest->data(), std::min(sizeof Header, Rest->size()));
    *Rest = Rest->substr(sizeof Header);
    if (Header.Size > Rest->size())
      return createStringError("the GPU code in '" + Path + "' is damaged");
    if (Error Failure =
            addUnit(Header.Unit, Rest->take_front(Header.Size), From))
      return Failure;
    *Rest = Rest->drop_front(Header.Size);
  }
  return Error::success();
}

/// Each takes an address, a count, and one more word.
Function *Joiner::addService(StringRef Name, Type *Last) {
  IRBuilder<> Build(Context);
  Type *Void = Build.getVoidTy();
  auto *Type = FunctionType::get(
      Void, {Build.getPtrTy(), Build.getInt64Ty(), Last}, false);
  Function *Kernel = Function::Create(Type, GlobalValue::ExternalLinkage,
                                      "acctwin_" + Name, *Joined);
  Kernel->addFnAttr(
      bitcode::KernelAttribute,
      formatv("{0}", json::Value(json::Object{{"lanes", abi::DefaultGpuLanes}}))
          .str());
  Build.SetInsertPoint(BasicBlock::Create(Context, "", Kernel));
  Build.CreateCall(Joined->getOrInsertFunction("__acctwin_gpu_start", Void));
  Build.CreateCall(
      Joined->getOrInsertFunction(("__acctwin_gpu_" + Name).str(), Type),
      to_vector_of<Value *>(make_pointer_range(Kernel->args())));
  Build.CreateRetVoid();
  return Kernel;
}

/// Adds the slots of the globals that \p Kernel may ask for to \p Asked.
json::Object describeKernel(Function &Kernel, SetVector<uint64_t> &Asked) {
  json::Object Keys = keysOf(Kernel);
  uint64_t LaneBytes = 0, GangBytes = 0;
  for (Function *Reached : reachableFrom(Kernel))
    for (Instruction &Each : instructions(Reached)) {
      auto *Call = dyn_cast<CallInst>(&Each);
      StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
      if (Callee == bitcode::GlobalFunction)
        Asked.insert(cast<ConstantInt>(Call->getOperand(0))->getZExtValue());
      if (!is_contained({"__acctwin_private_allocate", "__acctwin_malloc",
                         "__acctwin_calloc", "_FortranAioEndIoStatement"},
                        Callee))
        continue;
      Keys["scratch"] = true;
      if (auto *Size = dyn_cast<ConstantInt>(Call->getOperand(0)))
        (Call->hasMetadata(bitcode::PerGangMetadata) ? GangBytes : LaneBytes) +=
            Size->getZExtValue();
    }
  Keys["name"] = Kernel.getName().str();
  Keys["lane bytes"] = LaneBytes;
  Keys["gang bytes"] = GangBytes;
  return Keys;
}

json::Object Joiner::describe(const Region &Described) {
  json::Array Kernels, Globals;
  SetVector<uint64_t> Asked;
  for (auto [Nest, Kernel] : Described)
    Kernels.push_back(describeKernel(*Kernel, Asked));
  for (auto [Wanted, Slot] : Slots)
    if (Asked.contains(Slot))
      Globals.push_back(json::Array{Slot, Wanted.first, Wanted.second});
  return json::Object{{"kernels", std::move(Kernels)},
                      {"globals", std::move(Globals)}};
}

Program Joiner::finish() {
  keepOnlyKernels(*Joined);
  if (Function *Ask = Joined->getFunction(bitcode::GlobalFunction))
    for (User *Call : Ask->users()) {
      auto *Number = cast<ConstantInt>(Call->getOperand(0));
      Global Wanted = Requests[Number->getZExtValue()];
      auto Slot = Slots.try_emplace({Wanted.Unit, Wanted.Index}, Slots.size());
      Call->setOperand(0,
                       ConstantInt::get(Number->getType(), Slot.first->second));
    }

  std::map<std::pair<uint64_t, uint64_t>, Region> Regions;
  for (Function &Each : *Joined) {
    if (!placeOfKernel(Each))
      continue;
    json::Object Keys = keysOf(Each);
    auto Number = [&](StringRef Key) {
      return Keys[Key.str()].getAsUINT64().value_or(0);
    };
    Regions[{Number("unit"), Number("region")}][Number("nest")] = &Each;
  }
  json::Array Described;
  for (const auto &[Key, Each] : Regions) {
    json::Object Keys = describe(Each);
    Keys["unit"] = Key.first;
    Keys["number"] = Key.second;
    Described.push_back(std::move(Keys));
  }
  json::Object Manifest{{"regions", std::move(Described)},
                        {"units", json::Array(Units)}};
  Type *Pattern = Type::getInt64Ty(Context);
  for (auto [Service, Last] : {std::pair("fill", Pattern),
                               {"redzones", Pattern},
                               {"checksum", PointerType::getUnqual(Context)}})
    Manifest[Service] = addService(Service, Last)->getName().str();
  return {std::move(Joined),
          formatv("{0}", json::Value(std::move(Manifest))).str()};
}

} // namespace

Expected<Program> readProgram(LLVMContext &Context, StringRef Output,
                              ArrayRef<std::string> SharedLibraries) {
  Joiner All(Context);
  if (Error Failure = All.addFile(Output, Origin::Own))
    return Failure;
  if (!All.hasCode())
    return Program{};
  for (const std::string &Library : SharedLibraries)
    if (Error Failure = All.addFile(Library, Origin::SharedLibrary))
      return Failure;
  return All.finish();
}

} // namespace acctwin::link
