// Respells the directives that Flang cannot read.
#include "compiler-pass/flang/Dialect.h"
#include "compiler-pass/flang/Unit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace acctwin::fortran {
using namespace llvm;
namespace {

constexpr size_t SentinelLength = 5;

/// One line of a directive.
struct DirectiveLine {
  bool IsVendor; ///< Its sentinel is `!$nvf` or `!$pgi`.
  bool IsContinuation;
  StringRef Text; ///< What follows the sentinel.
};

/// What NVIDIA's compiler accepts, as a pattern and its replacement.
struct OldSpelling {
  const char *Pattern;
  const char *Modern;
  const char *Warning;
};

constexpr OldSpelling OldSpellings[] = {
    {"(reduction *\\( *)-", "\\1+", "'reduction(-:' is read as 'reduction(+:'"},
    {"^([ 0]*(end +)?(kernels|parallel) +)do( |$)", "\\1loop\\4",
     "'do' is read as 'loop'"},
    {" (seq[ ,]+independent|independent[ ,]+seq)( |,|$)", " seq\\2",
     "'seq independent' is read as 'seq'"},
    {"^([ 0]*)(if *\\(.*\\)) *(update|(enter|exit) +data) ", "\\1\\3 \\2 ",
     "the 'if' before the directive is read as its clause"}};

/// Respells the lines of one file, in order.
class Speller {
public:
  explicit Speller(bool IsFixedForm) : IsFixedForm(IsFixedForm) {}

  /// The result has two lines if the new words would not fit a fixed form's.
  std::string respell(StringRef Line);
  /// Whether \p Line goes on with the directive before it.
  bool continues(StringRef Line) const {
    std::optional<DirectiveLine> Found = read(Line);
    return Found && Found->IsContinuation;
  }

  /// About the last line.
  SmallVector<StringRef> Warnings;

private:
  enum class Change { None, Sentinel, Removal };

  std::optional<DirectiveLine> read(StringRef Line) const;
  std::string respellFirst(StringRef Line, const DirectiveLine &Found);

  std::string modernize(StringRef Line, const DirectiveLine &Found);
  void noteStatement(StringRef Line);

  bool IsFixedForm;
  bool AfterLabel = false;      ///< The last statement has a label.
  bool StatementIsOpen = false; ///< Its last line ended with `&`.
  bool EndedOpen = false;       ///< The last directive line ended with `&`.
  Change Current = Change::None;
};

std::optional<DirectiveLine> Speller::read(StringRef Line) const {
  if (!IsFixedForm)
    Line = Line.ltrim(" \t");
  if (Line.size() <= SentinelLength ||
      !StringRef(IsFixedForm ? "!cC*" : "!").contains(Line[0]))
    return std::nullopt;
  std::string Sentinel = Line.slice(1, SentinelLength).lower();
  if (Sentinel != "$acc" && Sentinel != "$nvf" && Sentinel != "$pgi")
    return std::nullopt;
  StringRef Text = Line.drop_front(SentinelLength);
  return DirectiveLine{
      Sentinel != "$acc",
      IsFixedForm ? !StringRef(" \t0").contains(Text[0]) : EndedOpen, Text};
}

std::string Speller::modernize(StringRef Line, const DirectiveLine &Found) {
  std::string Text = Found.Text.split('!').first.rtrim().str();
  for (const OldSpelling &Each : OldSpellings)
    if (Regex Old(Each.Pattern, Regex::IgnoreCase); Old.match(Text)) {
      Text = Old.sub(Each.Modern, Text);
      Warnings.push_back(Each.Warning);
    }
  if (!IsFixedForm && Text.ends_with(',')) {
    Text.pop_back();
    Warnings.push_back("the trailing comma is ignored");
  }
  if (Found.IsVendor)
    Warnings.clear();
  return Warnings.empty() ? Line.str() : "!$acc" + Text;
}

std::string Speller::respellFirst(StringRef Line, const DirectiveLine &Found) {
  static const Regex Compare("^([ \t0]*compare)[ \t]*(all)?[ \t]*($|[(&!])",
                             Regex::IgnoreCase);
  static const Regex Cache("^[ \t0]*cache[ \t]*[(&]", Regex::IgnoreCase);
  // A hint, which means nothing to the CPU device, and can crash Flang.
  if (!Found.IsVendor && Cache.match(Found.Text)) {
    Current = Change::Removal;
    return "";
  }
  // It is optional, and Flang cannot parse it after a loop that ends on a
  // label.
  static const Regex EndLoop(
      "^[ \t0]*end *((parallel|kernels|serial) *(loop|do)|loop)[ \t]*($|!)",
      Regex::IgnoreCase);
  if (!Found.IsVendor && AfterLabel && EndLoop.match(Found.Text))
    return "";
  SmallVector<StringRef> Parts;
  if (!Compare.match(Found.Text, &Parts))
    return modernize(Line, Found);
  Current = Change::Sentinel;
  int Queue = Found.IsVendor ? GoldenQueue : CompareQueue;
  if (!Found.IsVendor && Parts[3] != "(" && Parts[3] != "&")
    return formatv("!$acc wait async({0})", Queue);
  std::string Gap =
      IsFixedForm ? "\n!$acc+" + std::string(Parts[1].size() - 1, ' ') : "";
  return formatv("!$acc update async({0}) host{1}{2}", Queue, Gap,
                 Found.Text.drop_front(Parts[1].size()));
}

void Speller::noteStatement(StringRef Line) {
  constexpr size_t LabelColumns = 5;
  StringRef Text = Line.split('!').first.trim();
  if (Text.empty() || Text[0] == '#' ||
      (IsFixedForm && StringRef("cC*").contains(Line[0])))
    return;
  bool GoesOn = IsFixedForm
                    ? Line.find_first_not_of(' ') == LabelColumns
                    : std::exchange(StatementIsOpen, Text.back() == '&');
  if (!GoesOn)
    AfterLabel = isDigit(Text[0]);
}

std::string Speller::respell(StringRef Line) {
  Warnings.clear();
  std::optional<DirectiveLine> Found = read(Line);
  if (!Found) {
    noteStatement(Line);
    return Line.str();
  }
  EndedOpen = Found->Text.split('!').first.rtrim().ends_with("&");
  if (!Found->IsContinuation) {
    Current = Change::None;
    return respellFirst(Line, *Found);
  }
  if (Current == Change::Removal)
    return "";
  return Current == Change::None ? modernize(Line, *Found)
                                 : ("!$acc" + Found->Text).str();
}

} // namespace

Dialect::~Dialect() {
  for (const std::string &Folder : Folders)
    // NOLINTNEXTLINE(bugprone-unused-return-value): the compilation stands.
    static_cast<void>(sys::fs::remove_directories(Folder));
}

Expected<std::string> Dialect::translateInclude(StringRef Line,
                                                StringRef From) {
  static const Regex Include("^[ \t]*(#[ \t]*)?include[ \t]*['\"<]([^'\">]+)",
                             Regex::IgnoreCase);
  SmallVector<StringRef> Parts;
  if (!Line.contains_insensitive("include") || !Include.match(Line, &Parts))
    return Line.str();
  SmallVector<StringRef> Searched{sys::path::parent_path(From)};
  append_range(Searched, IncludeFolders);
  for (StringRef Folder : Searched) {
    SmallString<128> Path = Parts[2];
    if (!Folder.empty())
      sys::path::make_absolute(Folder, Path);
    if (!sys::fs::is_regular_file(Path))
      continue;
    Expected<std::string> Copy = translate(Path);
    if (!Copy)
      return Copy;
    // Unlike an INCLUDE line, this may be of any length in fixed form.
    return *Copy == Path ? Line.str() : "#include \"" + *Copy + "\"";
  }
  return Line.str();
}

Expected<std::string> Dialect::translate(StringRef Path) {
  if (auto [Known, IsNew] = Translated.try_emplace(Path, Path); !IsNew)
    return Known->second;
  // Flang reports a file that cannot be read.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Source = MemoryBuffer::getFile(Path);
  if (!Source)
    return Path.str();
  StringRef Rest = (*Source)->getBuffer();
  Rest.consume_front("\xEF\xBB\xBF");

  Speller Directives(IsFixedForm);
  std::string Text;
  bool Changed = false, NeedsNumber = true;
  size_t Number = 0;
  for (StringRef Whole : split(Rest, '\n')) {
    ++Number;
    StringRef Line = Whole.rtrim('\r');
    if (NeedsNumber && !Directives.continues(Line)) {
      Text += formatv("# {0} \"{1}\"\n", Number, Path);
      NeedsNumber = false;
    }
    Expected<std::string> New =
        translateInclude(Directives.respell(Line), Path);
    if (!New)
      return New;
    for (StringRef Warning : Directives.Warnings)
      Messages << formatv("{0}:{1}: warning: {2}\n", Path, Number, Warning);
    Changed |= *New != Line;
    NeedsNumber |= StringRef(*New).contains('\n');
    Text += *New + "\n";
  }
  if (!Changed)
    return Path.str();

  // The copy keeps its name, from which Flang tells its form.
  SmallString<128> Copy;
  if (std::error_code Failure = sys::fs::createUniqueDirectory("acctwin", Copy))
    return createStringError("cannot make a temporary folder: " +
                             Failure.message());
  Folders.emplace_back(Copy);
  sys::path::append(Copy, sys::path::filename(Path));
  if (Error Failure = writeToOutput(Copy, [&](raw_ostream &Out) {
        Out << Text;
        return Error::success();
      }))
    return Failure;
  return Translated[Path] = std::string(Copy);
}

} // namespace acctwin::fortran
