// Finds the place of a routine's call, and the name of its argument.
#include "runtime/api/Routine.h"
#include "acctwin/abi/Routines.h"

#include <map>
#include <utility>

namespace acctwin::runtime {

static thread_local const char *NextCall;

const Directive *takeCallNotice(std::string_view Routine) {
  if (!NextCall || !abi::takesData(Routine))
    return nullptr;
  const char *Description = std::exchange(NextCall, nullptr);
  // By text, since a library may be unloaded and another take its addresses.
  static auto &Sites = *new std::map<std::string, abi::Site, std::less<>>;
  static std::mutex Mutex;
  std::scoped_lock Lock(Mutex);
  auto Known = Sites.find(std::string_view(Description));
  if (Known == Sites.end())
    Known = Sites.emplace(Description, abi::Site{Description}).first;
  return &directiveOf(Known->second);
}

Span Routine::spanOf(const void *Data, size_t Size) const {
  Span Result = untypedSpan(Data, Size);
  if (!Notice)
    return Result;
  const Clause &Argument = Notice->Clauses.at(0);
  Result.Spelling.Name = Argument.Name;
  if (Argument.Rank)
    Result.Spelling.Order = IndexOrder::ColumnMajor;
  // In Fortran the first region to use an array knows its shape too.
  else if (Size % Argument.Type->size() == 0)
    Result.Spelling.Type = Argument.Type;
  return Result;
}

} // namespace acctwin::runtime

void __acctwin_next_call(const char *Description) {
  acctwin::runtime::NextCall = Description;
}
