// `acctwin diff`: checks one golden file against another, as a run would.
#include "lib/base/Error.h"
#include "lib/session/Session.h"
#include "lib/session/ValueCheck.h"
#include "tools/acctwin/CommandLine.h"
#include "tools/acctwin/Pairing.h"
#include "tools/acctwin/Progress.h"

#include <fmt/core.h>
#include <utility>

namespace acctwin::tool {

using namespace golden;

/// The environment is meant for runs, so it lends only what decides a verdict
/// or the length of the report: never a path to overwrite, nor `disable`.
static Options chooseOptions(const Words &Items) {
  std::string List;
  for (const std::string &Item : Items)
    List += Item + ",";
  Options Chosen = parseOptions(List);
  if (Chosen.Patch || Chosen.PatchAll || Chosen.Disable || Chosen.Create ||
      Chosen.Compression || Chosen.narrowsRegions() ||
      !Chosen.GoldenPath.empty())
    throw Error("diff takes tolerances and options for the report; the options "
                "that patch, record or choose regions apply only to a run");

  Options Ambient = optionsFromEnvironment();
  if (Chosen.Tolerances.empty())
    Chosen.Tolerances = Ambient.Tolerances;
  if (!Chosen.ReportLimit)
    Chosen.ReportLimit = Ambient.ReportLimit;
  Chosen.Ieee |= Ambient.Ieee;
  Chosen.Summary |= Ambient.Summary;
  return Chosen;
}

static void compareFiles(const FilePair &Files, Progress &Meter) {
  bool ShowedOrigins = false, RegionDiffered = false;
  auto Explain = [&](Finding &Found) {
    Meter.erase();
    Found.IsGolden = true;
    if (isSuppressed(Found))
      return;
    if (Found.Launch && !std::exchange(RegionDiffered, true))
      Found.Notes.push_back(
          {Found.Where, "this is the first region that differs"});
    if (std::exchange(ShowedOrigins, true))
      return;
    for (Reader *File : {&Files.Expected, &Files.Actual}) {
      // Damage outranks a finding, and no finding may come from such a file.
      Meter.follow(*File, "verifying");
      File->verify();
      Found.Notes.push_back(
          {Found.Where, fmt::format("'{}' came from {}", File->path(),
                                    File->origin().inOneLine())});
    }
    Meter.erase();
  };
  Files.forEachRecord(
      [&](const Record &Left, const Record &Right) {
        ValueCheck Check(Right.variable(Files.Actual.typeOf(Right)));
        if (Check.needsScale()) {
          Meter.follow(Files.Expected, "measuring");
          Reader::ValueStream Values(Files.Expected, Left);
          for (auto Piece = Values.next(); !Piece.empty();
               Piece = Values.next())
            Check.measure(Piece.data(), Piece.size() / Left.ElementSize);
        }
        Meter.follow(Files.Actual, "comparing");
        Files.compare(Left, Right, Check);
        Check.finish(Explain);
      },
      [&](Finding Found) {
        Explain(Found);
        report(Found);
      });
}

int diff(const Words &Arguments) {
  CommandLine Given(Arguments);
  bool WantsProgress = Given.takeSwitch("--progress");
  if (Given.takeSwitch("--suggest")) {
    Progress Meter(Progress::styleFor(WantsProgress));
    return suggest(
        Given.operands(2, SIZE_MAX, "acctwin diff --suggest FILE FILE..."),
        Meter);
  }

  Words Items = Given.takeOtherFlags();
  Words Operands =
      Given.operands(2, SIZE_MAX, "acctwin diff EXPECTED ACTUAL [OPTION...]");
  Items.insert(Items.end(), Operands.begin() + 2, Operands.end());
  Options Chosen = chooseOptions(Items);
  Reader Expected(Operands[0]), Actual(Operands[1]);
  uint64_t Records = Expected.requireWhole() | Actual.requireWhole();

  startToolSession(Chosen);
  try {
    // `verbose` shows progress of its own.
    Progress Meter((Chosen.Verbose || Chosen.Silent) && !WantsProgress
                       ? Progress::Style::None
                       : Progress::styleFor(WantsProgress));
    compareFiles({Expected, Actual}, Meter);
  } catch (const std::exception &Failure) {
    failTool(Failure.what());
  }
  if (Records == 0)
    warn("neither file has any records, so nothing was checked");
  return 0; // The session turns findings into the status.
}

} // namespace acctwin::tool
