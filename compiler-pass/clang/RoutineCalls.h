// Tells the runtime where each call of an OpenACC data routine is.
#pragma once
#include "compiler-pass/clang/Builder.h"
#include "llvm/ADT/DenseSet.h"

namespace acctwin::frontend {

/// Changes \p Function in place. \p Done has the calls that are marked already:
/// the instantiations of a template may share one.
void markRoutineCalls(Sema &Semantics, FunctionDecl *Function,
                      llvm::DenseSet<const Stmt *> &Done);

} // namespace acctwin::frontend
