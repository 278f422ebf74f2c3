// Chooses how many blocks a kernel runs in, and of how many lanes.
#include "runtime/gpu/Grids.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

/// Enough to fill the largest GPUs about twice.
constexpr uint64_t UsualBlocks = 4096;
/// Each lane of these may hold scratch memory.
constexpr uint64_t MostBlocksWithScratch = 128;
/// Fewer than a region's gangs, and odd, so that tests meet every case.
constexpr uint64_t MostFiberBlocks = 13;
constexpr uint32_t UsualFiberWarps = 2;

uint64_t chooseLanes(const GpuKernel &Kernel, const Grid &Asked,
                     uint32_t WarpSize) {
  if (Kernel.MostLanes == 1 || Asked.InOrder)
    return 1;
  uint32_t Lanes =
      std::min(abi::lanesFor(Asked.Shape, Kernel.HasWorkerLoops,
                             std::max(WarpSize, abi::NarrowestWarp)),
               Kernel.MostLanes);
  if (WarpSize >= abi::NarrowestWarp)
    return Lanes;
  bool IsShaped = Asked.Shape.Workers || Asked.Shape.VectorLength;
  return uint64_t(WarpSize) *
         (IsShaped ? Lanes / abi::NarrowestWarp : UsualFiberWarps);
}

/// How many blocks of \p Lanes the scratch memory is known to have room for.
uint64_t countFitting(const GpuKernel &Kernel, const abi::GpuDemand &Demand,
                      uint64_t Lanes, uint64_t ScratchSize) {
  // An array's header, and the result of a reduction, take room too.
  constexpr double Spare = 1.125, Headers = 256;
  double Bytes = ((double(Kernel.LaneBytes) + double(Demand.LaneBytes)) *
                  double(Lanes + 1)) +
                 (2 * (double(Kernel.GangBytes) + double(Demand.GangBytes)));
  return uint64_t(double(ScratchSize) /
                  ((Bytes * Spare) + (Headers * double(Lanes))));
}

uint64_t blocksForTrips(const GpuKernel &Kernel, uint64_t Trips, uint64_t Lanes,
                        uint32_t WarpSize) {
  if (Trips == abi::GpuDemand().Trips)
    return UsualBlocks;
  uint64_t AtOnce = Kernel.IterationTakes == Share::Lane ? Lanes
                    : Kernel.IterationTakes == Share::Worker
                        ? std::max<uint64_t>(Lanes / WarpSize, 1)
                        : 1;
  return (Trips / AtOnce) + (Trips % AtOnce || !Trips);
}

} // namespace

void chooseGrid(abi::GpuLaunch &Launch, const GpuKernel &Kernel,
                const Grid &Asked, const abi::GpuDemand &Demand,
                const GridLimits &Limits) {
  uint64_t Lanes = chooseLanes(Kernel, Asked, Limits.WarpSize);
  uint64_t Most = Kernel.Reduces ? abi::MostReducingBlocks : abi::MostGpuBlocks;
  if (Kernel.NeedsScratch) {
    auto Fitting = [&] {
      return countFitting(Kernel, Demand, Lanes, Limits.ScratchSize);
    };
    while (Lanes > 1 && !Fitting())
      Lanes = Lanes > Limits.WarpSize ? Limits.WarpSize : 1;
    Most = std::clamp<uint64_t>(Fitting(), 1, MostBlocksWithScratch);
  }
  if (Limits.IsOnFibers)
    Most = std::min(Most, MostFiberBlocks);

  Grid Gangs = Asked;
  bool IsFree = Asked.size() > 1 && !Asked.IsGiven;
  if (IsFree && Kernel.IterationTakes)
    Gangs.Counts[0] =
        blocksForTrips(Kernel, Demand.Trips, Lanes, Limits.WarpSize);
  else if (IsFree && !Limits.IsOnFibers)
    Gangs.Counts[0] = UsualBlocks;
  Launch.Blocks = std::min(Gangs.size(), Most);
  if (Kernel.IterationTakes)
    Gangs.Counts[0] = Launch.Blocks;
  std::ranges::copy(Gangs.Counts, Launch.Gangs);
  Launch.Lanes = Lanes;
  Launch.InOrder = Asked.InOrder;
}

} // namespace acctwin::runtime
