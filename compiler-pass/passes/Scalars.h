// Finds what a loop does with each scalar from outside it.
#pragma once
#include "compiler-pass/passes/Model.h"

namespace acctwin::pass {

enum class Role : uint8_t {
  Untouched, ///< Or kept in memory, where the dependence test sees it.
  Counter,
  Temporary, ///< No iteration reads what another wrote.
  Reduction,
  Carried,
};

struct LoopScalar {
  Clause *Use;
  Role Plays = Role::Untouched;
  abi::Operator Operator = abi::Operator::Add; ///< Of a reduction.
  bool ReadLater = false;  ///< By code after the loop, in this function.
  bool ComesBack = false;  ///< The loop may start with what it left last time.
  bool ReachesEnd = false; ///< It may be the value with which a region ends.
  /// It is a Role::Temporary that a loop inside steps, with no directive.
  bool CountsInnerLoop = false;
};

SmallVector<LoopScalar> findScalars(const Model &Analysed, Directive &Marked);

} // namespace acctwin::pass
