// The call by which generated code says which files it was built from.
#include "acctwin/abi/Sources.h"
#include "lib/session/Session.h"

void __acctwin_source(const char *Name, const char *Path, uint64_t Digest) {
  acctwin::rememberFile(Name, Path, Digest);
}
