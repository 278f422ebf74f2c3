// Lists the regions that ran and were neither compared nor traced.
#include "runtime/check/Unchecked.h"
#include "lib/session/Session.h"

#include <fmt/core.h>
#include <map>
#include <mutex>

namespace acctwin::runtime {
namespace {

std::atomic<bool> IsExpected = false;

struct Gaps {
  std::mutex Mutex;
  std::map<const Directive *, std::string> Reasons;
};

Gaps &gaps() {
  static auto &All = *new Gaps;
  return All;
}

void reportGaps(Ending How) {
  if (How == Ending::CutShort)
    return;
  std::scoped_lock Lock(gaps().Mutex);
  // A template's instances share a place, and addresses vary between runs.
  std::map<std::pair<std::string_view, uint32_t>, std::string_view> ByPlace;
  for (const auto &[Region, Reason] : gaps().Reasons)
    if (!Region->WasChecked)
      ByPlace.try_emplace({Region->File, Region->Line}, Reason);
  for (auto [Where, Reason] : ByPlace) {
    auto [File, Line] = Where;
    leaveUndone(fmt::format(
        "{}:{}: the region was neither compared nor traced: {}; to accept "
        "that, add 'except={}:{}' to ACCTWIN_COMPARE",
        File, Line, Reason, File.substr(File.rfind('/') + 1), Line));
  }
}

} // namespace

void expectCoverage() { IsExpected = true; }

void noteCoverage(const Directive &Region, uint64_t Launch,
                  std::string_view Reason) {
  if (Reason.empty())
    Region.WasChecked = true;
  if (Region.WasChecked || !IsExpected ||
      Region.Compare == abi::CompareMode::Manual || !Region.Selected ||
      !options().selectsLaunch(Launch))
    return;
  static std::once_flag Once;
  std::call_once(Once, atSessionEnd, reportGaps);
  std::scoped_lock Lock(gaps().Mutex);
  gaps().Reasons.try_emplace(&Region, Reason);
}

} // namespace acctwin::runtime
