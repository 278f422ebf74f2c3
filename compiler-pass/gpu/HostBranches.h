// Keeps out of GPU code what `acc_on_device` leaves to the host.
#pragma once
#include "llvm/IR/Function.h"

namespace acctwin::pass {

/// Answers each question whose answer is the same on every GPU, and removes the
/// code that then cannot run. That may use what no GPU has.
void dropHostBranches(llvm::Function &Code);

} // namespace acctwin::pass
