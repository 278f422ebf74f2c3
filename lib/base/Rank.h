// Finds the process's place in a parallel job, and keeps ranks' files apart.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace acctwin {

struct Rank {
  uint64_t Index = 0;    ///< From 0.
  bool HasPeers = false; ///< Whether the job has more than one task.
  uint64_t Count = 1;    ///< The job's tasks; 0 if the launcher does not say.
};

/// What Open MPI, MPICH and its kin, PMIx or Slurm put in the environment.
Rank rankFromEnvironment();

/// Replaces %r by the rank, %p by the process id and %% by %. If the process
/// has peers, a path with no %r gets ".RANK" at its end, unless it names a
/// stream such as /dev/stdout.
std::string expandPath(std::string_view Pattern,
                       const Rank &Own = rankFromEnvironment());

} // namespace acctwin
