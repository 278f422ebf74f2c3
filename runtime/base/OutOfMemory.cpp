// Turns a failed `new` inside the runtime into status 2 and the cause. An
// exception would abort the run, or reach the program with our work half done.
#include "lib/session/Session.h"
#include "runtime/base/RuntimeScope.h"

#include <cstdlib>
#include <fmt/core.h>
#include <new>
#include <sys/resource.h>

namespace acctwin::runtime {

static std::new_handler ProgramHandler;
/// Freed to make room for the message and the summary.
static std::atomic<void *> Reserve;

static void onFailedNew() {
  if (!RuntimeScope::isOpen()) {
    if (!ProgramHandler)
      throw std::bad_alloc();
    return ProgramHandler();
  }
  std::free(Reserve.exchange(nullptr));
  rlimit Limit{};
  getrlimit(RLIMIT_AS, &Limit);
  failTool(fmt::format(
      "out of memory{}; give the run more, or check a smaller input",
      Limit.rlim_cur == RLIM_INFINITY
          ? ""
          : fmt::format(" under 'ulimit -v {}'", Limit.rlim_cur >> 10)));
}

[[gnu::constructor]] static void watchAllocations() {
  constexpr size_t ReserveSize = size_t{2} << 20;
  Reserve = std::malloc(ReserveSize);
  ProgramHandler = std::set_new_handler(onFailedNew);
}

} // namespace acctwin::runtime
