// Finds the golden files of this rank and of the first.
#include "lib/session/GoldenPath.h"

#include "lib/base/Error.h"
#include "lib/base/Rank.h"
#include "lib/golden/Reader.h"
#include "lib/report/TextFormat.h"
#include "lib/session/Session.h"

#include <cerrno>
#include <fmt/core.h>
#include <sys/stat.h>

namespace acctwin {

using golden::Origin;

Origin originOfRank() {
  Rank Own = rankFromEnvironment();
  return {static_cast<uint32_t>(Own.Index), static_cast<uint32_t>(Own.Count)};
}

static std::string_view pathPattern() {
  const std::string &Given = options().GoldenPath;
  return Given.empty() ? std::string_view("pcast_compare.dat") : Given;
}

std::string goldenPath() { return expandPath(pathPattern()); }

bool isTaken(const std::string &Path) {
  struct stat Status;
  return lstat(Path.c_str(), &Status) == 0 || errno != ENOENT;
}

void requireSameRanks(const std::string &Path, const Origin &Recorded) {
  uint32_t Ranks = originOfRank().Ranks;
  if (Ranks == Recorded.Ranks || Ranks == 0 || Recorded.Ranks == 0)
    return;
  throw Error(fmt::format(
      "the rank count differs: golden file '{}' was recorded with {}, but this "
      "run has {}; use the same count, or record again with the option "
      "'create'",
      Path, text::counted(Recorded.Ranks, "rank"),
      text::counted(Ranks, "rank")));
}

bool firstRankHasFile() {
  bool HasPeers = rankFromEnvironment().HasPeers;
  // The name differs between a job of one rank and a job of several.
  for (bool Peers : {HasPeers, !HasPeers}) {
    std::string Path = expandPath(pathPattern(), {0, Peers});
    Origin Recorded;
    try {
      Recorded = golden::Reader(Path).origin();
    } catch (const Error &) {
      continue; // It is not this process's file, nor its fault to report.
    }
    requireSameRanks(Path, Recorded);
    return HasPeers && Peers;
  }
  return false;
}

} // namespace acctwin
