// Emits host code's calls of the functions in abi/Host.h, and their guards.
#pragma once
#include "compiler-pass/passes/Statements.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ValueHandle.h"

namespace acctwin::pass {

bool isInSystemHeader(const Function &Code);

/// Which entries of the table of watched pages count.
enum class WatchedFor : uint8_t { Accesses, Lifetime };

/// Whether a hook is called only once its page has been looked up.
enum class Guarded : uint8_t { No, Yes };

class HostHooks {
public:
  explicit HostHooks(Statements &Places) : Places(Places) {}

  /// Moves \p Build to code that runs only if the \p Bytes at one of
  /// \p Addresses may be watched.
  static void guard(IRBuilder<> &Build, Guarded Wanted,
                    ArrayRef<Value *> Addresses, Value *Bytes,
                    WatchedFor What = WatchedFor::Accesses);
  /// Moves \p Build to code that seldom runs, if \p Condition holds.
  static void enterIf(IRBuilder<> &Build, Value *Condition);
  /// Moves \p Build to where \p Call has returned.
  static void moveAfter(IRBuilder<> &Build, CallBase &Call);
  static Constant *watchedPages(IRBuilder<> &Build);
  static Value *threadLocal(IRBuilder<> &Build, StringRef Name, Type *Held);

  /// The abi::Statement for \p At.
  Constant *place(Instruction &At, uint32_t Flags = 0);

  /// Calls a hook that only looks at the memory that its arguments point to.
  static void call(IRBuilder<> &Build, StringRef Name,
                   ArrayRef<Value *> Arguments);

  /// Lets a finding inside std::accumulate and the like name the user's line.
  void finish();

private:
  Statements &Places;
  SetVector<Function *> CheckedLibrary;
};

} // namespace acctwin::pass
