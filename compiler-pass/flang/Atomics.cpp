// Marks `atomic` constructs. Flang has checked their forms against OpenACC 3.3,
// section 2.12.
#include "compiler-pass/flang/Atomics.h"
#include "compiler-pass/flang/Variables.h"

namespace acctwin::fortran {

static bool isComputedFrom(Value Result, Value Old) {
  Operation *Step = Result.getDefiningOp();
  return Result == Old ||
         (Step && Step->getBlock() == Old.getParentBlock() &&
          llvm::any_of(Step->getOperands(), [&](Value Operand) {
            return isComputedFrom(Operand, Old);
          }));
}

/// Whether the target ends up the same whatever the order of the changes, as it
/// does unless it is subtracted from something, or divides it.
static bool commutes(acc::AtomicUpdateOp Update) {
  Block &Body = Update.getRegion().front();
  return llvm::none_of(Body, [&](Operation &Each) {
    return isa<arith::SubIOp, arith::SubFOp, fir::SubcOp, arith::DivSIOp,
               arith::DivFOp, fir::DivcOp>(Each) &&
           isComputedFrom(Each.getOperand(1), Body.getArgument(0));
  });
}

/// \p Steps are a read, a change, or both in either order.
static void lowerAtomic(Builder &Build, ArrayRef<Operation *> Steps) {
  acc::AtomicReadOp Read;
  Operation *Change = nullptr;
  for (Operation *Each : Steps)
    if (isa<acc::AtomicReadOp>(Each))
      Read = cast<acc::AtomicReadOp>(Each);
    else
      Change = Each;
  auto Update = llvm::dyn_cast_or_null<acc::AtomicUpdateOp>(Change);
  Value Target = Steps.front()->getOperand(0);
  Type Stored = fir::unwrapRefType(Target.getType());
  Value Copy = Build.local(Stored);

  Marked Directive(Build, DirectiveKind::Atomic);
  Directive.add(ClauseKind::Target,
                KeyValues{{key::Size, sizeOf(Build, Stored)},
                          {key::Floating,
                           fir::isa_real(Stored) || fir::isa_complex(Stored)},
                          {key::Complex, fir::isa_complex(Stored)},
                          {key::Reads, Read || Update},
                          {key::Writes, Change != nullptr},
                          {key::Captures, Read != nullptr},
                          {key::Commutes, Update ? commutes(Update) : !Change}},
                {Build.address(Target), Build.address(Copy)});
  Directive.body();
  Value Old = Build.load(Copy);
  if (Update) {
    Block &Body = Update.getRegion().front();
    Body.getArgument(0).replaceAllUsesWith(Old);
    Value New = Body.getTerminator()->getOperand(0);
    Build.moveHere(Update.getRegion());
    Build.store(New, Copy);
  } else if (Change) {
    Build.store(
        Build.convert(Stored, cast<acc::AtomicWriteOp>(Change).getExpr()),
        Copy);
  }
  Directive.end();
  if (Read)
    Build.store(Build.convert(fir::unwrapRefType(Read.getV().getType()),
                              Read == Steps.front() ? Old : Build.load(Copy)),
                Read.getV());
}

// An update that need not be atomic may be, so `if` has no effect.
void lowerAtomics(Unit &File, Operation *Root) {
  for (acc::AtomicCaptureOp Capture : collect<acc::AtomicCaptureOp>(Root)) {
    Builder Build(File, Capture);
    SmallVector<Operation *> Steps;
    for (Operation &Each : Capture.getRegion().front().without_terminator())
      Steps.push_back(&Each);
    lowerAtomic(Build, Steps);
    Capture.erase();
  }
  SmallVector<Operation *> Found = collect<Operation *>(Root);
  llvm::erase_if(
      Found, std::not_fn(llvm::IsaPred<acc::AtomicReadOp, acc::AtomicWriteOp,
                                       acc::AtomicUpdateOp>));
  for (Operation *Each : Found) {
    Builder Build(File, Each);
    lowerAtomic(Build, Each);
    Each->erase();
  }
}

} // namespace acctwin::fortran
