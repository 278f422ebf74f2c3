// Finds the code of the `data` constructs that tree/Constructs.h opened.
#pragma once
#include "compiler-pass/flang/Builder.h"

namespace acctwin::fortran {

class DataScopes {
public:
  /// Reports a jump into a construct, or out of one past its ends.
  DataScopes(Unit &File, mlir::func::FuncOp Function);

  /// The constructs around the compute construct \p Region, innermost first.
  ArrayRef<acc::DataOp> around(Operation *Region) { return Around[Region]; }

  /// Each construct, and the operations that stand where control leaves it.
  llvm::MapVector<acc::DataOp, SmallVector<Operation *>> Ends;

private:
  void follow(Unit &File, acc::DataOp Data);

  llvm::DenseMap<Operation *, SmallVector<acc::DataOp>> Around;
};

} // namespace acctwin::fortran
