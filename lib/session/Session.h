// The process's options, report and exit status.
//
// Every call is thread-safe, throws nothing, and works from a library's
// constructor until the process ends, static destructors included. Each starts
// the session if need be.
//
// The summary is printed, and the exit status chosen, after the program's own
// atexit handlers and static destructors have run.
#pragma once

#include "lib/base/Finding.h"
#include "lib/options/Options.h"

#include <functional>

namespace acctwin {

/// Reads the options and opens the reports; call it when the library loads. A
/// bad option ends the run with status 2. Later calls do nothing.
void startSession();

/// For a tool: starts the session with \p Chosen instead of the environment's
/// options, and with the text report on stdout. It must be the first call. The
/// tool then returns 0 from main(), and the session sets the status.
void startToolSession(const Options &Chosen);

/// The process's options, which never change.
const Options &options();

/// Says that this is an auto-compare run, which ends with a line of its own
/// even when it has no findings.
void announceAutoCompare();

/// Names the device that really runs, for the summary and for golden files.
/// With several names, the summary lists them all.
void setDeviceName(std::string_view Name);

/// Says how the program was built, for golden files. Only a call that comes
/// before the first record counts; the last such call wins.
void setBuildDescription(std::string_view Compiler, std::string_view Flags);

/// What the two calls above were told; empty where they were not.
struct Provenance {
  std::string Device;
  std::string Compiler;
  std::string Flags;
};
Provenance provenance();

/// Adds "LABEL: TEXT" to the summary, or replaces the text of \p Label. It does
/// not cause a summary to be printed.
void setSummaryLine(std::string_view Label, std::string_view Text);

/// Says what a run that finds nothing may have missed. It is printed with the
/// verdict, and replaces any earlier text.
void setCoverageCaveat(std::string_view Text);

/// Gives the text of the line at \p Where, for findings there to quote.
void rememberSource(const Place &Where, std::string_view Text);

/// Says that the compiler knew the file at \p Path as \p Name, and that its
/// bytes then had the XXH3 \p Digest.
void rememberFile(std::string_view Name, std::string_view Path,
                  uint64_t Digest);

/// Prints "FILE:LINE: note: TEXT" in the text report.
void printNote(const Place &Where, std::string_view Text);

enum class Ending : uint8_t {
  Success, ///< The program exited with status 0.
  Failure, ///< The program exited with another status.
  /// `stop`, reportFatal() or failTool(). The hook runs inside that call, so
  /// its thread may hold any of the caller's locks, and other threads run on.
  CutShort,
};

/// Runs \p Hook once as the run ends, before the summary and with no lock of
/// the session held. It may call report(), failTool() and setSummaryLine().
/// Hooks run in the order given; a forked child does not inherit them.
void atSessionEnd(std::function<void(Ending)> Hook);

/// Counts one launch as checked, and prints it under `verboseautocompare`.
void countRegionChecked(const Place &Where, uint64_t Launch);

/// Counts one launch as skipped, and prints it under `verboseautocompare`. The
/// summary gives a count for each \p Reason, such as "not chosen by options".
void countRegionSkipped(const Place &Where, uint64_t Launch,
                        std::string_view Reason);

/// Counts a variable that was not compared, and prints it under `verbose`.
void countVariableSkipped(const Place &Where, std::string_view Name,
                          std::string_view Reason);

/// Prints \p Found, or only counts it if it has been seen before. Does not
/// return under `stop`.
void report(const Finding &Found);

/// Whether report() would only count \p Found as suppressed, if this thread
/// called it now.
bool isSuppressed(const Finding &Found);

/// Prints "acctwin: warning: TEXT", once for each text. For what has no place
/// or kind, such as a move to another device.
void warn(std::string_view Text);

/// Prints a warning on stderr, even under `silent` or `outputfile`. For what
/// the user must know and the exit status does not show.
void warnAloud(std::string_view Text);

/// Prints "acctwin: error: MESSAGE", even under `silent`, for a check that was
/// asked for and not made. The status is then 2, unless there are findings.
void leaveUndone(std::string_view Message);

/// Reports \p Found, prints the summary, flushes stdio and ends the process
/// with the status for findings (1, or `exitcode` unless that is 0). Runs no
/// atexit handler.
///
/// May be called from the handler of a synchronous signal on any thread. It
/// allocates and needs 64 KiB of stack; should that deadlock, a timer ends the
/// process with the same status.
[[noreturn]] void reportFatal(const Finding &Found);

/// Prints "acctwin: error: MESSAGE", even under `silent`, flushes stdio and
/// ends the process with status 2. Runs no atexit handler.
[[noreturn]] void failTool(std::string_view Message);

} // namespace acctwin
