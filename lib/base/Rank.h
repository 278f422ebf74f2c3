// Finds the process's place in a parallel job, and keeps ranks' files apart.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace acctwin {

struct Rank {
  uint64_t Index = 0;    ///< From 0.
  bool HasPeers = false; ///< Whether the job may have more than one task.
  uint64_t Count = 1;    ///< The job's tasks; 0 if the launcher does not say.
  /// Equal for the ranks of one job; empty if the launcher does not say.
  std::string Job;
};

/// Processes that start further apart are not ranks of one job.
inline constexpr int64_t LongestLaunchSeconds = 600;

/// What Open MPI, MPICH and its kin, PMIx, PALS or Slurm put in the
/// environment.
Rank rankFromEnvironment();

/// The same as the library loaded. MPI_Init may set such variables later, even
/// in a process that no launcher started.
const Rank &ownRank();

/// When the library loaded, in seconds since 1970.
int64_t startTime();

/// The whole number in the environment's \p Variable, if it holds one.
std::optional<uint64_t> numberInEnvironment(const char *Variable);

/// Replaces %r by the rank, %p by the process id, %q{NAME} by that environment
/// variable and %% by %. If the process has peers, a path with no %r gets
/// ".RANK" at its end, unless it names a stream such as /dev/stdout.
std::string expandPath(std::string_view Pattern, const Rank &Own = ownRank());

} // namespace acctwin
