// Names the golden files of a job's ranks, and checks that they are one set.
#pragma once

#include "lib/golden/Origin.h"

namespace acctwin {

/// The process's rank and rank count, as an origin with no facts.
golden::Origin originOfRank();

/// The path in the options or the default one, expanded for this process.
std::string goldenPath();
/// The same for another rank of this job.
std::string goldenPathOf(uint64_t Rank);

/// The file to check against. That is goldenPath(), unless only release 0.1 has
/// recorded this process, under the name that it gave.
std::string recordedPath();

/// Whether the ranks' files have names that each other rank can tell.
bool ranksShareNames();

/// Whether anything has the name \p Path, or may have for all we are told.
bool isTaken(const std::string &Path);

/// Throws Error if \p Path, whose origin is \p Recorded, is from a job with
/// another number of ranks, or from another job than its neighbours in the set.
void requireOneSet(const std::string &Path, const golden::Origin &Recorded);

/// For a process whose own file is missing: whether the first rank has one.
/// Throws Error if that is from a job with another number of ranks.
bool firstRankHasFile();

/// For a rank of \p Job that would record only because its file is missing.
/// Throws Error if other ranks have files from an earlier job.
void requireNoEarlierSet(const std::string &Job);

} // namespace acctwin
