// Makes the device and twin versions of regions, and of all that they call.
//
// A function's siblings have its name and a suffix. A function that other files
// can call gets them in case one does, and a caller refers to them weakly, so
// they link through archives and shared libraries as the function itself does.
#pragma once
#include "compiler-pass/passes/Memory.h"
#include "compiler-pass/passes/Model.h"
#include "compiler-pass/passes/Side.h"
#include "compiler-pass/passes/Statements.h"
#include "compiler-pass/passes/Unit.h"

namespace acctwin::pass {

class Siblings {
public:
  Siblings(Module &Unit, const Settings &Chosen, const Bindings &Bound,
           Globals &Variables, Statements &Places)
      : Unit(Unit), Chosen(Chosen), Bound(Bound), Variables(Variables),
        Places(Places) {}

  /// The kernel or twin of a region. Its code is final after finish().
  Function *ofRegion(Function &Body, Side For);

  /// Makes the siblings that other files may need: those of \p Routines, and of
  /// each function among \p Others that a device could run.
  void exportAll(ArrayRef<Function *> Routines, ArrayRef<Function *> Others);

  /// Lowers all that was asked for. Until then, the originals must keep their
  /// loop and atomic markers.
  void finish();

private:
  struct Pending {
    Function *Code;
    Side For;
    bool IsRegion;
  };

  bool isFit(const Function &Candidate);
  Function *clone(Function &Original, Side For);
  Function *of(Function &Original, Side For);
  void lower(const Pending &Next);
  void redirect(CallInst &Call, Side For);
  void redirectForeign(CallInst &Call, Function &Callee, Side For);
  void redirectIndirect(CallInst &Call, Side For);

  Module &Unit;
  const Settings &Chosen;
  const Bindings &Bound;
  Globals &Variables;
  Statements &Places;
  std::map<std::pair<const Function *, Side>, Function *> Made;
  DenseMap<const Function *, bool> Fitness;
  DenseMap<const Function *, GlobalVariable *> Covered; ///< See Coverage.h.
  std::vector<Pending> Queue;
  /// The functions that an indirect call may reach.
  std::vector<Function *> AddressTaken;
};

} // namespace acctwin::pass
