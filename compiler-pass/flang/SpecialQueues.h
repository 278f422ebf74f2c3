// Queues that no program has, with which a directive stands for something else.
#pragma once

namespace acctwin::fortran {

enum SpecialQueue : int {
  CompareQueue = -7001,   ///< See Dialect.h.
  GoldenQueue = -7002,    ///< See Dialect.h.
  FirstDataQueue = -8000, ///< And those below it; see tree/Constructs.h.
};

} // namespace acctwin::fortran
