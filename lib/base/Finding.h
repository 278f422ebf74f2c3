// What the reporter is told about one fault in the user's program.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin {

/// A place in the user's source. A view: callees copy what they keep.
struct Place {
  std::string_view File;
  uint32_t Line = 0;
  std::string_view Function;
};

enum class FindingKind : uint8_t {
  Mismatch,
  StaleOnDevice,
  StaleOnHost,
  Uninitialized,
  Race,
  LostWrite,
  NotPresent,
  MissingWait,
  NotRun,
  NonFinite,
  GoldenStructure,
};

/// The word between the brackets: "stale-on-device".
std::string_view nameOf(FindingKind Kind);

/// A warning changes no exit status, and triggers neither `stop` nor `break`.
enum class Severity : uint8_t { Error, Warning };

/// "error" or "warning".
std::string_view nameOf(Severity Level);

/// Printed as "FILE:LINE: note: TEXT".
struct Note {
  Place Where;
  std::string Text;
};

/// What the runtime knows of a finding's cure. lib/cure weighs it against the
/// source, and may make an edit of it.
struct Remedy {
  enum class Kind : uint8_t {
    None,
    Unshare,    ///< Use and Other race in the loop at Directive.
    KeepResult, ///< The region's own copy has a result.
    SetOwnCopy, ///< The region's own copy starts with no value.
    CopyIn,     ///< The clause at Directive gave the device no values.
    CopyBack,  ///< The mapping made at Directive ended, at Other, with results.
    Send,      ///< The device lacks what the host wrote.
    SendFirst, ///< Likewise, and the copy back at Other overwrote that.
    Fetch,     ///< The host lacks what the device wrote.
    SendLess,  ///< The send at Other overwrote results.
    Wait,      ///< The work at Other is not waited for.
    WaitAtEnd, ///< Likewise, by the end of the finding's construct.
    Widen,     ///< The section at Directive is too short.
    Attach,    ///< The variable is a pointer whose target is present.
  };

  Kind What = Kind::None;
  Place Use;              ///< The statement that met the fault.
  Place Directive;        ///< For data, the one that mapped it.
  std::string MappedName; ///< What that directive calls the data.
  Place Other;
  /// Each side has values that the other lacks, so moving the whole would lose
  /// some.
  bool IsMixed = false;
};

/// Printed as "FILE:LINE: error: TEXT (launch N) [KIND]". Findings with the
/// same file, line, kind, level and variable are one finding that recurs.
struct Finding {
  Place Where;
  FindingKind Kind = FindingKind::Mismatch;
  std::string Variable; ///< Without quotes; may be empty.
  std::string Text;     ///< Names the variable itself, in single quotes.
  uint64_t Launch = 0;  ///< From 1; 0 for none.
  Severity Level = Severity::Error;
  std::vector<Note> Notes;
  std::vector<std::string> Details; ///< Indented lines about the values.
  std::string Source; ///< The text of the line; the reporter fills it in.
  /// Of a mismatch: some value is wrong from its first two digits, or is NaN.
  bool IsGross = false;
  /// It is against a golden file, where one difference soon leads to hundreds.
  bool IsGolden = false;
  Remedy Cure;
};

} // namespace acctwin
