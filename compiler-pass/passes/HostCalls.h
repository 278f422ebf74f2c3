// Makes host code tell the runtime what it hands to other functions: addresses
// to code that has no checks, and structs by value to any.
#pragma once
#include "compiler-pass/passes/HostHooks.h"

namespace acctwin::pass {

/// Whether \p Call may give the program's memory to code that has no checks.
bool mayCallLibrary(const CallBase &Call);
void reportLibraryCall(HostHooks &Hooks, CallBase &Call);
/// Lets a caller in another file see that \p Code has checks.
void markChecked(Function &Code);

/// The call that \p Load gives part of a small struct to, in a register.
const Use *passesPartOfStruct(const Instruction &Load);
/// The store that puts such a part in its callee's struct.
StoreInst *receivesPartOfStruct(Argument &Passed);

/// \p Argument is `byval`, or such a part.
void reportPassing(HostHooks &Hooks, Guarded Guard, const Use &Argument);
void reportReceiving(Argument &Passed);

} // namespace acctwin::pass
