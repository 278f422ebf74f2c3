// A site's description, parsed. docs/marked-ir.md explains each key.
#pragma once

#include "acctwin/abi/Runtime.h"
#include "acctwin/abi/Vocabulary.h"
#include "lib/base/Finding.h"
#include "lib/types/ElementType.h"
#include "runtime/base/Address.h"

#include <atomic>

namespace acctwin::runtime {

using abi::ClauseKind;
using abi::DirectiveKind;

/// What changes the transfers of a data clause.
struct Modifiers {
  bool Const = false;
  bool Zero = false;
  bool AlwaysIn = false;
  bool AlwaysOut = false;
};

struct Clause {
  ClauseKind Kind = ClauseKind::Use;
  uint32_t FirstOperand = 0;
  uint32_t OperandCount = 0;

  std::string Name;
  abi::Category Category = abi::Category::Scalar;
  const ElementType *Type = nullptr; ///< Never null; bytes if not given.
  uint64_t ElementSize = 0;
  std::string Dimensions;
  /// In Fortran, how many of the dimensions, from the first on, the user sees.
  std::optional<uint32_t> Rank;
  uint32_t DescriptorSize = 0; ///< Of the descriptor that holds the pointer.
  bool Whole = false;
  bool Unsized = false;
  Modifiers Given;

  abi::Passing Pass = abi::Passing::Shared;
  bool Named = false;
  bool Written = false;
  bool Sets = false;
  bool Bounded = false;
  bool Distinct = false;
  bool Unaliased = false;
  bool Restarted = false;
  Range Member; ///< Empty unless the region mentions only one.
  std::string Open;

  bool isBehindPointer() const {
    return Dimensions.starts_with(abi::PointerDimension);
  }
};

/// Never destroyed, so views of its strings stay valid.
struct Directive {
  DirectiveKind Kind = DirectiveKind::Unit;
  std::string File;
  uint32_t Line = 0;
  std::string Function;
  std::string Source; ///< The text of its line.
  abi::CompareMode Compare = abi::CompareMode::Off;
  std::vector<Clause> Clauses;
  uint32_t OperandCount = 1;

  std::string Compiler;
  std::string Flags;
  abi::MemoryMode Memory = abi::MemoryMode::Separate;

  std::vector<const Clause *> Uses;
  uint32_t Ordinal = 0;
  bool GangLoops = false;
  bool DeviceFma = false;
  bool WritesElsewhere = false;
  bool FastMath = false;
  bool CallsSteer = false;
  bool FloatsSteer = false;
  bool TwinShares = false;
  std::string OpenElsewhere;
  std::string NoTwin;
  bool Selected = true; ///< By the options `only`, `except` and `disable`.
  mutable std::atomic<uint64_t> Launches = 0;
  mutable std::atomic<bool> WasChecked = false; ///< In any launch.

  Place place() const { return {File, Line, Function}; }
  /// The first clause of that kind, or null.
  const Clause *find(ClauseKind Wanted) const;
  bool has(ClauseKind Wanted) const { return find(Wanted) != nullptr; }
};

/// Parses \p Site on first use. Thread-safe. A description that this runtime
/// cannot read ends the run with status 2.
const Directive &directiveOf(abi::Site &Site);

/// One execution of a directive.
struct Invocation {
  const Directive &What;
  uint64_t *Operands;

  std::span<uint64_t> operandsOf(const Clause &Of) const {
    return {Operands + Of.FirstOperand, Of.OperandCount};
  }
  /// The first operand of the first clause of that kind, if there is one.
  std::optional<int64_t> value(ClauseKind Of) const;
  /// Whether there is no `if` clause, or it is true.
  bool isEnabled() const { return value(ClauseKind::If).value_or(1) != 0; }
};

} // namespace acctwin::runtime
