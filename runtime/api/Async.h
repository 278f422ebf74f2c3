// The meaning of async arguments (OpenACC 3.3, 2.16).
#pragma once

#include "runtime/data/Environment.h"
#include "runtime/site/Step.h"

namespace acctwin::runtime {

/// The queue that \p Async names, or null if the work is to be done at once, as
/// it always is when results are compared. A negative number that has no name
/// in openacc.h ends the run with status 2.
Queue *queueFor(Environment &Device, int64_t Async);

/// The queue that the program means by \p Async, or Step::NoQueue.
int64_t queueNumber(int64_t Async);

/// Makes \p Waiter, or this thread if that is null, wait for one queue or all.
void waitFor(Environment &Device, int64_t Async, Queue *Waiter);
void waitForAll(Environment &Device, Queue *Waiter);

void setDefaultAsync(int64_t Async);

} // namespace acctwin::runtime
