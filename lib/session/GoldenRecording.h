// Writes the process's golden file, and decides whether it may be trusted.
#pragma once

#include "lib/golden/Roster.h"
#include "lib/golden/Writer.h"
#include "lib/session/Session.h"
#include "lib/types/Members.h"

namespace acctwin {

/// A file takes its name only after a good run: one that recorded something,
/// and in which every rank ended with status 0 and no finding. Any other stays
/// beside the trusted file, and the user is told.
///
/// Reports to the session. Not thread-safe. Every call but the constructor
/// throws Error if a file cannot be written.
class GoldenRecording {
public:
  /// Enters the job's roster, so that the other ranks know of this one even if
  /// it is killed before its first record.
  GoldenRecording();

  /// Starts the file. \p ThisRun gains the job's name.
  void open(golden::Origin ThisRun);
  bool isOpen() const { return File.has_value(); }
  void add(const golden::Record &Head, const Variable &What, const void *Data);
  /// The same, with all but \p Members left out. With none, the record is
  /// empty.
  void add(golden::Record Head, Variable What, const void *Data,
           const MemberSet &Members);

  /// Whether the process's ending concerns other ranks or an earlier file, so
  /// that it needs a file even if it made no call.
  bool needsEmptyFile(Ending How) const;

  void finish(Ending How);
  /// Says where the records are, in place of finish(). \p Why is a clause.
  void abandon(std::string_view Why) const;

private:
  bool joinJob();
  std::string whyUntrusted(const golden::JobResults &Results) const;
  void place(const golden::JobResults &Results) const;

  std::optional<golden::Roster> Job;
  bool HasJoined = false;
  std::string Path;
  std::optional<golden::Writer> File;
};

} // namespace acctwin
