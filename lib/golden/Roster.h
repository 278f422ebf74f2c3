// Lets the ranks of a job that records learn how each of them ended.
#pragma once

#include "lib/base/Rank.h"

#include <filesystem>
#include <map>

namespace acctwin::golden {

/// How one rank's recording ended.
struct RankResult {
  enum class State : uint8_t {
    Good,
    Failed, ///< It had findings, or a status other than 0.
    Killed, ///< It ended without leaving a result.
  };
  State Ended = State::Killed;
  uint64_t Records = 0;
  std::string Name;    ///< The golden file, as the user spelt it.
  std::string Partial; ///< As PendingFile gives them; empty with no file.
  std::string Target;
};
using JobResults = std::map<uint64_t, RankResult>; ///< By rank.

/// A folder of small files beside the golden files. It needs no MPI, no locks,
/// and no rank to wait for another: each leaves its result, and whichever then
/// finds no other running acts for the job.
///
/// Not thread-safe. A call that fails returns false or nothing.
class Roster {
public:
  /// The jobs that write one set of files share \p Home, which is absolute.
  /// \p Purpose keeps apart those that were started in different ways.
  Roster(std::filesystem::path Home, Rank Own, std::string_view Purpose);

  /// Enters this rank in the newest roster of its job, or in a new one if the
  /// rank is there already. It may be called again, and then follows the peers
  /// to a newer roster. False if \p Home cannot be written, or if another
  /// process that still runs has this rank, as the parent of a helper does.
  bool join();
  /// Whether join() found such a process.
  bool isTakenByAnother() const { return IsTaken; }
  /// Equal for the ranks in one roster; empty if there is none.
  const std::string &token() const { return Token; }

  bool leave(const RankResult &Own);
  /// The results of all who joined; nothing while one may still be running.
  std::optional<JobResults> results() const;
  /// True for only one caller, who may then give that rank's file its name.
  bool claim(uint64_t Rank) const;

  /// Deletes the rosters of earlier jobs that have ended, and this one if
  /// \p Results has every rank.
  void tidy(const JobResults &Results) const;

private:
  std::filesystem::path folderOf(uint64_t Generation) const;
  uint64_t newestGeneration() const;
  bool enter(const std::filesystem::path &Folder);

  std::filesystem::path Home;
  Rank Own;
  std::string Key;
  std::filesystem::path Joined;
  std::string Token;
  bool IsTaken = false;
};

} // namespace acctwin::golden
