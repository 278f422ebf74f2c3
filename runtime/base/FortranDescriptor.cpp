// Walks the dimensions of a descriptor.
#include "runtime/base/FortranDescriptor.h"

namespace acctwin::runtime {

uint64_t FortranDescriptor::byteCount() const {
  if (!Base)
    return 0;
  uint64_t Size = ElementSize;
  for (const Dimension &Axis : dimensions())
    Size *= std::max<int64_t>(Axis.Extent, 0);
  return Size;
}

Range FortranDescriptor::extent() const {
  if (!byteCount())
    return {};
  Range Result{Base, Base + ElementSize};
  for (const Dimension &Axis : dimensions())
    (Axis.Stride < 0 ? Result.Begin : Result.End) +=
        (Axis.Extent - 1) * Axis.Stride;
  return Result;
}

static void visitRuns(std::span<const FortranDescriptor::Dimension> Axes,
                      Range First, const std::function<void(Range)> &Visit) {
  if (Axes.empty())
    return Visit(First);
  for (int64_t Index = 0; Index < Axes.back().Extent; ++Index)
    visitRuns(Axes.first(Axes.size() - 1),
              First.shifted(Index * Axes.back().Stride), Visit);
}

void FortranDescriptor::forEachRun(
    const std::function<void(Range)> &Visit) const {
  if (!byteCount())
    return;
  std::span<const Dimension> Axes = dimensions();
  int64_t Size = ElementSize;
  for (; !Axes.empty() && (Axes[0].Stride == Size || Axes[0].Extent == 1);
       Axes = Axes.subspan(1))
    Size *= Axes[0].Extent;
  visitRuns(Axes, {Base, Base + Size}, Visit);
}

} // namespace acctwin::runtime
