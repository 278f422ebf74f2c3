// Moves GPU code out of the host's module, into bitcode in its object file.
#pragma once
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

class Embedding {
public:
  /// \p Targets are the GPUs that the command line named.
  Embedding(Module &Unit, StringRef Targets);

  /// A new abi::GpuRegion, which defineRegion() must complete.
  GlobalVariable *declareRegion();
  void defineRegion(GlobalVariable &Region, uint64_t Number,
                    ArrayRef<Function *> Demands);

  /// Makes \p Code ask the launch for each address that only the host knows:
  /// those from `__acctwin_global`, of functions, and of others' constants.
  void replaceHostAddresses(Function &Code);

  /// Takes \p Moved, and the helpers that they name, out of the module.
  void finish(ArrayRef<Function *> Moved);

private:
  Value *askFor(IRBuilderBase &Build, Constant *Site, Constant *Host,
                Constant *Size);
  void replaceGlobalCall(CallInst &Call);
  void addRegistration(uint64_t Id);

  Module &Unit;
  std::string Targets;
  GlobalVariable *Description; ///< The abi::GpuUnit.
  SetVector<Constant *> Table; ///< Of abi::GpuGlobal.
};

/// Marks the place where \p Build inserts as one that no GPU can run.
void markUnsupported(IRBuilderBase &Build, const Twine &What);

} // namespace acctwin::pass
