// Memory that a thread keeps from one launch to the next.
#pragma once

#include <pthread.h>

namespace acctwin::runtime {

/// This thread's own \p Kept. Unlike a thread_local, it outlives the start of
/// exit(), as the destructors of a program's globals may run regions.
template <class Kept> Kept &ofThisThread() {
  static const pthread_key_t Key = [] {
    pthread_key_t Made = 0;
    pthread_key_create(&Made,
                       [](void *Own) { delete static_cast<Kept *>(Own); });
    return Made;
  }();
  auto *Own = static_cast<Kept *>(pthread_getspecific(Key));
  if (!Own)
    pthread_setspecific(Key, Own = new Kept);
  return *Own;
}

} // namespace acctwin::runtime
