// Finds the golden files of this rank and of its peers.
#include "lib/session/GoldenPath.h"

#include "lib/base/Error.h"
#include "lib/base/Rank.h"
#include "lib/golden/Reader.h"
#include "lib/report/TextFormat.h"
#include "lib/session/Session.h"

#include <cerrno>
#include <fmt/core.h>
#include <map>
#include <sys/stat.h>

namespace acctwin {

using golden::Origin;

Origin originOfRank() {
  const Rank &Own = ownRank();
  return {static_cast<uint32_t>(Own.Index), static_cast<uint32_t>(Own.Count)};
}

static std::string_view pathPattern() {
  const std::string &Given = options().GoldenPath;
  return Given.empty() ? std::string_view("pcast_compare.dat") : Given;
}

std::string goldenPath() { return expandPath(pathPattern()); }

std::string goldenPathOf(uint64_t Rank) {
  return expandPath(pathPattern(), {Rank, true});
}

bool ranksShareNames() {
  return ownRank().HasPeers && goldenPathOf(0) != goldenPathOf(1) &&
         pathPattern().find("%p") == std::string_view::npos;
}

bool isTaken(const std::string &Path) {
  struct stat Status;
  return lstat(Path.c_str(), &Status) == 0 || errno != ENOENT;
}

/// A file that is not this process's is not its fault to report either.
static std::optional<Origin> originIfReadable(const std::string &Path) {
  try {
    return golden::Reader(Path).origin();
  } catch (const Error &) {
    return std::nullopt;
  }
}

/// Release 0.1 took a program that a batch script ran for the first of the
/// allocation's tasks.
static bool isFromBatchScript(const Origin &Recorded) {
  return !ownRank().HasPeers && Recorded.job().empty() &&
         numberInEnvironment("SLURM_NTASKS") == Recorded.Ranks &&
         !isTaken(goldenPathOf(1));
}

std::string recordedPath() {
  const Rank &Own = ownRank();
  std::string Path = goldenPath();
  if (Own.Index > 0 || isTaken(Path))
    return Path;
  std::string Other = expandPath(pathPattern(), {0, !Own.HasPeers});
  std::optional<Origin> Recorded = originIfReadable(Other);
  // It also took the first rank of a launcher with no count for the only one.
  return Recorded && (isFromBatchScript(*Recorded) ||
                      (Own.Count == 0 && Recorded->Ranks <= 1))
             ? Other
             : Path;
}

static void requireSameRanks(const std::string &Path, const Origin &Recorded) {
  const Rank &Own = ownRank();
  if (Recorded.Ranks == 0 || isFromBatchScript(Recorded) ||
      (Own.Count ? Own.Count == Recorded.Ranks : Own.Index < Recorded.Ranks))
    return;
  throw Error(fmt::format(
      "the rank count differs: golden file '{}' was recorded with {}, but this "
      "run has {}; use the same count, or record again with the option "
      "'create'",
      Path, text::counted(Recorded.Ranks, "rank"),
      Own.Count ? text::counted(Own.Count, "rank") : "more"));
}

/// The files of the nearest ranks that have one. Checking these is enough for
/// some rank to see any mixture, and costs a large job little.
static std::map<std::string, Origin> neighbours() {
  constexpr int OnEachSide = 4;
  const Rank &Own = ownRank();
  std::map<std::string, Origin> Found;
  auto Add = [&](uint64_t Peer) {
    std::optional<Origin> Recorded = originIfReadable(goldenPathOf(Peer));
    if (Recorded)
      Found.emplace(goldenPathOf(Peer), *Recorded);
    return Recorded.has_value();
  };
  if (!ranksShareNames())
    return Found;
  int Wanted = OnEachSide;
  for (uint64_t Peer = Own.Index; Wanted > 0 && Peer-- > 0;)
    Wanted -= Add(Peer);
  Wanted = OnEachSide;
  for (uint64_t Peer = Own.Index + 1;
       Wanted > 0 &&
       (Own.Count ? Peer < Own.Count : isTaken(goldenPathOf(Peer)));
       ++Peer)
    Wanted -= Add(Peer);
  return Found;
}

static std::string spellJob(const Origin &Recorded) {
  return Recorded.job().empty() ? "an unnamed job" : "job " + Recorded.job();
}

void requireOneSet(const std::string &Path, const Origin &Recorded) {
  requireSameRanks(Path, Recorded);
  for (const auto &[PeerPath, Peer] : neighbours())
    if (Peer.job() != Recorded.job())
      throw Error(fmt::format(
          "the golden files are from different jobs: '{}' is from {}, and '{}' "
          "from {}; restore one job's files, or record again with the option "
          "'create'",
          Path, spellJob(Recorded), PeerPath, spellJob(Peer)));
  if (ownRank().Count == 0 && ownRank().Index == 0)
    warn("the launcher does not say how many ranks there are, so a job with "
         "fewer than were recorded would pass; set ACCTWIN_RANKS");
}

bool firstRankHasFile() {
  bool HasPeers = ownRank().HasPeers;
  // The name differs between a job of one rank and a job of several.
  for (bool Peers : {HasPeers, !HasPeers}) {
    std::string Path = expandPath(pathPattern(), {0, Peers});
    if (std::optional<Origin> Recorded = originIfReadable(Path)) {
      requireSameRanks(Path, *Recorded);
      return HasPeers && (Peers || ownRank().Count == 0);
    }
  }
  return false;
}

void requireNoEarlierSet(const std::string &Job) {
  for (const auto &[PeerPath, Peer] : neighbours())
    if (Peer.job() != Job)
      throw Error(fmt::format(
          "golden file '{}' does not exist, though '{}' from {} does; restore "
          "it, or record every rank again with the option 'create'",
          goldenPath(), PeerPath, spellJob(Peer)));
}

} // namespace acctwin
