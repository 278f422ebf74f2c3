// Keeps the copies within their bound, and each in step with its reference.
#include "runtime/track/EarlierCopy.h"

#include <atomic>
#include <utility>

namespace acctwin::runtime {

static std::shared_ptr<std::byte> allocate(uint64_t Size) {
  static std::atomic<uint64_t> Used = 0;
  if (Used + Size > EarlierCopy::MostBytes)
    return nullptr;
  Used += Size;
  return {new std::byte[Size], [Size](const std::byte *Freed) {
            delete[] Freed;
            Used -= Size;
          }};
}

uint64_t EarlierCopy::catchUp(Range Reference) {
  if (!Values)
    Values = allocate(Reference.size());
  if (!Values)
    return 0;
  Runs Copied = std::exchange(Behind, {});
  if (!std::exchange(IsNear, true))
    Copied = Runs({0, Reference.size()});
  Copied.copy(addressOf(Values.get()), Reference.Begin);
  return Copied.byteCount();
}

void EarlierCopy::noteLaunch(const Runs &Written) {
  if (!IsNear || Written.empty())
    return;
  IsNear = Behind.empty();
  Behind = Written;
}

} // namespace acctwin::runtime
