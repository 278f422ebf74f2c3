// Gives the places that generated code describes a number and a Place.
#include "runtime/site/Places.h"
#include "lib/session/Session.h"

#include <mutex>

namespace acctwin::runtime {

static std::mutex Mutex;
static std::atomic<bool> FindingCauses = false;

static std::vector<const Statement *> &numbered() {
  static auto &All = *new std::vector<const Statement *>{nullptr};
  return All;
}

uint32_t assignNumber(Statement &Where) {
  std::scoped_lock Lock(Mutex);
  std::atomic_ref Number(Where.Number);
  if (!Number) {
    Number = numbered().size();
    numbered().push_back(&Where);
  }
  return Number;
}

const Statement &statementNumbered(uint32_t Number) {
  std::scoped_lock Lock(Mutex);
  return *numbered()[Number];
}

Place placeOf(const Statement &Where) {
  Place Result{Where.File, Where.Line};
  rememberSource(Result, Where.Text);
  return Result;
}

bool findsCauses() { return FindingCauses.load(std::memory_order_relaxed); }
void startFindingCauses() { FindingCauses = true; }

} // namespace acctwin::runtime
