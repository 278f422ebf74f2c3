// `acctwin show`: finds one record, and exports it.
#include "lib/base/Error.h"
#include "lib/report/TextFormat.h"
#include "tools/acctwin/CommandLine.h"
#include "tools/acctwin/Export.h"
#include "tools/acctwin/OutputFile.h"

#include <charconv>
#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

namespace acctwin::tool {

using namespace golden;

using Exporter = void (*)(Reader &, const Record &, std::FILE *);

static Exporter exporterNamed(const std::string &Format) {
  for (auto [Name, Write] :
       {std::pair{"text", &writeText}, std::pair{"csv", &writeCsv},
        std::pair{"npy", &writeNpy}})
    if (strcasecmp(Format.c_str(), Name) == 0)
      return Write;
  return nullptr;
}

static Exporter takeExporter(CommandLine &Given, const std::string &Path) {
  std::optional<std::string> Format = Given.takeValue("--format");
  for (const char *Short : {"csv", "npy"})
    if (Given.takeSwitch(std::string("--") + Short))
      Format = Short;
  Exporter Write =
      exporterNamed(Format.value_or(Path.substr(Path.rfind('.') + 1)));
  if (Format && !Write)
    throw Error("unknown format '" + *Format + "'; use text, csv or npy");
  return Write ? Write : writeText;
}

/// 0 unless \p Text is a number.
static uint64_t numberIn(std::string_view Text) {
  uint64_t Number = 0;
  const char *End = std::to_address(Text.end());
  return std::from_chars(std::to_address(Text.begin()), End, Number).ptr == End
             ? Number
             : 0;
}

static Record findRecord(Reader &Source, std::string_view Wanted) {
  uint64_t Number = numberIn(Wanted);
  size_t Mark = Wanted.rfind('#');
  uint64_t Nth = Mark == Wanted.npos ? 0 : numberIn(Wanted.substr(Mark + 1));
  std::string_view Name = Nth ? Wanted.substr(0, Mark) : Wanted;
  uint64_t Seen = 0;
  Reader::Cursor At;
  while (std::optional<Record> Head = Source.next(At))
    if (Number ? Head->Number == Number : Head->Name == Name && ++Seen >= Nth)
      return *Head;
  throw Error(fmt::format(
      "'{}' has no record '{}' among its {}; `acctwin list` shows them",
      Source.path(), Wanted, text::counted(At.Passed, "record")));
}

static void exportToFile(Reader &Source, const Record &Head, Exporter Write,
                         const std::string &Path) {
  // Any refusal comes before the file is emptied.
  requireOverwritable(Path, {Head.File});
  if (const ElementType &Type = Source.typeOf(Head); Write == writeNpy)
    npyHeader(Head, Type);
  writeFile(Path, [&](std::FILE *Out) { Write(Source, Head, Out); });
}

int show(const Words &Arguments) {
  CommandLine Given(Arguments);
  std::string Path = Given.takeValue("--output").value_or("-");
  Path = Given.takeValue("-o").value_or(Path);
  Exporter Write = takeExporter(Given, Path);
  bool Salvage = Given.takeSwitch("--salvage");
  Words Operands = Given.operands(
      2, 2,
      "acctwin show FILE RECORD [--format=text|csv|npy] [-o PATH] [--salvage]");

  Reader Source(Operands[0]);
  try {
    if (!Salvage)
      Source.verify();
  } catch (const Error &Damage) {
    throw Error(std::string(Damage.what()) +
                "; --salvage shows the records before that");
  }
  Record Head = findRecord(Source, Operands[1]);
  if (Salvage)
    Source.checksum(Head);

  if (Path != "-")
    exportToFile(Source, Head, Write, Path);
  else if (Write == writeNpy && isatty(STDOUT_FILENO))
    throw Error("a NumPy file is not for a terminal; add -o PATH");
  else
    Write(Source, Head, stdout);
  return 0;
}

} // namespace acctwin::tool
