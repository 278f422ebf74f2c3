// Carries out the loop, gang and atomic directives of GPU code.
#pragma once
#include "compiler-pass/gpu/GangResults.h"
#include "compiler-pass/gpu/Parameters.h"

namespace acctwin::pass {

/// What a compute construct says of the gangs that run its kernels.
struct GangClauses {
  explicit GangClauses(Directive &Construct);

  unsigned Dimensions = 0; ///< Of `num_gangs`.
  bool CallsGangRoutine;
  abi::GangShape Shape;
  bool ShapeVaries = false; ///< One of its clauses is not a constant.
};

struct LoweredKernel {
  uint32_t MostLanes = 1;
  bool HasWorkerLoops = false;
  bool HasGangDimensions = false;
  /// Empty unless the kernel has a sole gang loop, and each block is one gang.
  /// Then what an iteration of it takes: a "lane", a "worker" or a "gang".
  StringRef IterationTakes;
  GangResults Results;
  Function *Demand = nullptr; ///< For the host; see Demand.h.
};

/// For the function that all lanes of a gang enter.
LoweredKernel lowerGpuKernel(Function &Code, const Signature &Takes,
                             const GangClauses &Clauses);

/// For a function that one lane runs by itself.
void lowerGpuRoutine(Function &Code);

} // namespace acctwin::pass
