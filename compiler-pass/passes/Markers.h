// Reads and edits the directives in marked IR; see docs/marked-ir.md.
#pragma once
#include "compiler-pass/KeyValues.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/JSON.h"

#include <list>

namespace acctwin::pass {
using namespace llvm;
using abi::ClauseKind;
using abi::DirectiveKind;

using Blocks = SetVector<BasicBlock *>;

/// The JSON of a marker. A key that is absent reads as false, 0 or "".
struct Described {
  KeyValues Keys;

  bool flag(abi::Key<abi::Flag> Key) const { return Keys.flag(Key); }
  int64_t number(abi::Key<abi::Number> Key) const { return Keys.number(Key); }
  StringRef text(abi::Key<abi::Text> Key) const { return Keys.text(Key); }
  template <class Enum> std::optional<Enum> word(abi::Key<Enum> Key) const {
    return Keys.word(Key);
  }
};

struct Clause : Described {
  ClauseKind Kind;
  CallInst *Call;

  unsigned size() const { return Call->arg_size() - 2; }
  Value *operand(unsigned Index) const {
    return Call->getArgOperand(Index + 2);
  }
  SmallVector<Value *> operands() const {
    return SmallVector<Value *>(drop_begin(Call->args(), 2));
  }
  bool is(abi::Category Category) const {
    return word(key::Category) == Category;
  }
};

struct Directive : Described {
  DirectiveKind Kind;
  AllocaInst *Token = nullptr;
  CallInst *Begin = nullptr;
  CallInst *Body = nullptr;
  SmallVector<CallInst *, 1> Ends;  ///< None if the code never finishes.
  SmallVector<CallInst *, 1> Tests; ///< By level.
  SmallVector<CallInst *, 1> Picks;
  std::list<Clause> Clauses;
  Directive *Parent = nullptr;

  auto clauses(ClauseKind Wanted) {
    return make_filter_range(
        Clauses, [Wanted](const Clause &Each) { return Each.Kind == Wanted; });
  }
  Clause *find(ClauseKind Wanted);
  bool isWithin(const Directive &Outer) const;

  /// The blocks between the body and end markers, the first one first. It
  /// splits blocks so that nothing else is in them. Only a data construct's
  /// blocks include exception handlers.
  Blocks extent();

  Clause &add(ClauseKind Added, KeyValues Description,
              ArrayRef<Value *> Operands);
  void remove(Clause &Removed);
  /// Writes changed keys, the clauses' too, back into the markers.
  void save();
  /// Removes the markers, and leaves the code to run as it is written.
  void erase();
};

/// In source order, and so outer before inner.
using Directives = std::list<Directive>;
Directives readDirectives(Function &Code);

/// Marks the code from before \p First to before each of \p Lasts.
Directive makeDirective(DirectiveKind Kind, KeyValues Keys, Instruction *First,
                        ArrayRef<Instruction *> Lasts);

bool isMarker(const Value *Candidate);
bool hasMarkers(const Function &Code);

/// Removes the markers' declarations and texts, once no call is left.
void removeMarkerDeclarations(Module &Unit);

/// A constant, null-terminated string.
Constant *makeText(Module &Unit, StringRef Text);
Constant *makeJson(Module &Unit, const KeyValues &Keys);

} // namespace acctwin::pass
