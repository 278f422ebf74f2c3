// Finds the code of the `data` constructs that tree/Constructs.h opened.
#include "compiler-pass/flang/DataScopes.h"
#include "mlir/IR/Dominance.h"

namespace acctwin::fortran {

DataScopes::DataScopes(Unit &File, mlir::func::FuncOp Function) {
  // Inner constructs have the higher numbers.
  std::map<int64_t, SmallVector<Operation *>, std::greater<>> ByQueue;
  for (acc::WaitOp Wait : collect<acc::WaitOp>(Function))
    if (Value Async = Wait.getAsyncOperand())
      if (int64_t Queue = fir::getIntIfConstant(Async).value_or(0);
          Queue <= FirstDataQueue)
        ByQueue[Queue].push_back(Wait);
  for (auto &[Queue, Waits] : ByQueue) {
    auto *Own = llvm::find_if(Waits, [](Operation *Wait) {
      return isa<acc::DataOp>(Wait->getParentOp());
    });
    if (Own == Waits.end()) {
      Builder(File, Waits[0]).error("a jump into a 'data' construct skips it");
      continue;
    }
    auto Data = cast<acc::DataOp>((*Own)->getParentOp());
    Waits.erase(Own);
    Ends[Data] = Waits;
    follow(File, Data);
  }
}

void DataScopes::follow(Unit &File, acc::DataOp Data) {
  ArrayRef<Operation *> Own = Ends[Data];
  mlir::DominanceInfo Dominance;
  for (Operation *End : Own)
    if (!Dominance.dominates(Data.getOperation(), End))
      return Builder(File, Data).error("a jump into this construct skips it");

  SmallVector<Operation *> Pending{Data->getNextNode()};
  llvm::DenseSet<Block *> Seen;
  while (!Pending.empty()) {
    Operation *Next = Pending.pop_back_val();
    for (; Next && !llvm::is_contained(Own, Next); Next = Next->getNextNode()) {
      if (Next == Data || isa<mlir::func::ReturnOp>(Next))
        return Builder(File, Data)
            .error("only 'return', 'exit', 'cycle' and a plain 'goto' may "
                   "leave this construct");
      Next->walk([&](acc::ComputeRegionOpInterface Region) {
        Around[Region].push_back(Data);
      });
      for (Block *Successor : Next->getSuccessors())
        if (Seen.insert(Successor).second)
          Pending.push_back(&Successor->front());
    }
  }
}

} // namespace acctwin::fortran
