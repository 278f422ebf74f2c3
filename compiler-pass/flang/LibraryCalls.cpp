// Deals with calls that the pass cannot see into: the module's and Flang's.
#include "compiler-pass/flang/LibraryCalls.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/flang/Variables.h"

namespace acctwin::fortran {

/// The interfaces of `acc_compare` in the module `openacc` have these names.
static void placeCompareCall(Builder &Build, fir::CallOp Call) {
  SmallVector<Value> Arguments{Build.text(Build.file()),
                               Build.createIntegerConstant(Build.Place,
                                                           Build.getI32Type(),
                                                           Build.line())};
  bool IsAll = Call.getArgs().empty();
  if (!IsAll) {
    Variable Data(Build, withoutConversions(Call.getArgs()[0]));
    Arguments.append({Data.Base, Call.getArgs().size() > 1
                                     ? Build.integer(Call.getArgs()[1])
                                     : Data.count(Build)});
  }
  Build.call(IsAll ? "__acctwin_compare_all_at" : "__acctwin_compare_at",
             Arguments);
  Call.erase();
}

/// `acc_attach` and `acc_detach` get a copy of the descriptor that they mean.
static void markAttachCall(Builder &Build, fir::CallOp Call, StringRef Name) {
  Value Handle = Call.getArgs()[0];
  while (!fir::isBoxAddress(Handle.getType()) &&
         isa_and_present<fir::ConvertOp, fir::ReboxOp, fir::EmboxOp,
                         fir::BoxAddrOp, fir::LoadOp>(Handle.getDefiningOp()))
    Handle = Handle.getDefiningOp()->getOperand(0);
  if (!fir::isBoxAddress(Handle.getType()))
    return Build.error("'acc_" + Name + "' needs a pointer or an allocatable");
  Reference Made = Variable(Build, Handle).attachable(Build);
  bool Attaches = Name.starts_with("attach");
  Marked Directive(Build, Attaches ? DirectiveKind::EnterData
                                   : DirectiveKind::ExitData);
  Directive.add(Attaches ? ClauseKind::Attach : ClauseKind::Detach,
                std::move(Made.Keys), Made.Operands);
  if (Name.contains("finalize"))
    Directive.add(ClauseKind::Finalize);
  if (Name.ends_with("async"))
    Directive.add(ClauseKind::Async, {}, {Build.integer(Call.getArgs()[1])});
  Directive.around(nullptr);
  Call.erase();
}

/// Whether Flang's runtime, and nothing else, allocates for the descriptor at
/// \p Handle.
static bool isAllocatedByRuntime(Value Handle) {
  bool IsPassed = false;
  for (Operation *User : Handle.getUsers()) {
    if (isa<fir::StoreOp>(User) &&
        handleOf(User->getOperand(0)).getDefiningOp<fir::AllocMemOp>())
      return false;
    for (Operation *Next : User->getUsers())
      if (auto Call = dyn_cast<fir::CallOp>(Next))
        IsPassed |= isa<fir::ConvertOp>(User) &&
                    calleeName(Call).starts_with("_FortranA");
  }
  return IsPassed;
}

/// In device code `free` is the device's, which did not allocate the result of
/// an intrinsic such as PACK.
static void freeInRuntime(Unit &File, fir::FreeMemOp Free) {
  Value Handle = Free.getHeapref();
  while (!fir::isBoxAddress(Handle.getType()) &&
         isa_and_present<fir::ConvertOp, fir::BoxAddrOp, fir::LoadOp,
                         fir::DeclareOp, fir::EmboxOp>(Handle.getDefiningOp()))
    Handle = Handle.getDefiningOp()->getOperand(0);
  Builder Build(File, Free);
  bool MayRunOnDevice = Handle.getDefiningOp<fir::AllocaOp>() ||
                        acc::isAccRoutine(Build.function()) ||
                        Free->getParentOfType<acc::ComputeRegionOpInterface>();
  if (!fir::isBoxAddress(Handle.getType()) || !MayRunOnDevice ||
      !isAllocatedByRuntime(Handle))
    return;
  Build.call("_FortranAFree", {Build.integer(Free.getHeapref())});
  Free.erase();
}

void markLibraryCalls(Unit &File, mlir::func::FuncOp Function) {
  for (fir::FreeMemOp Free : collect<fir::FreeMemOp>(Function))
    freeInRuntime(File, Free);
  for (fir::CallOp Call : collect<fir::CallOp>(Function)) {
    StringRef Name = calleeName(Call);
    Builder Build(File, Call);
    bool IsOurs = Name.consume_front("__acctwin_fortran_");
    if (IsOurs && Name.starts_with("compare"))
      placeCompareCall(Build, Call);
    else if (IsOurs &&
             (Name.starts_with("attach") || Name.starts_with("detach")))
      markAttachCall(Build, Call, Name);
  }
}

} // namespace acctwin::fortran
