// The calls by which twins tell where they write.
#include "runtime/twin/Twin.h"

using namespace acctwin;
using namespace acctwin::runtime;

/// Null if nothing listens, or if host code has called a routine's twin.
static WriteLog *listener() {
  Twin *Run = Twin::current();
  return Run ? Run->log() : nullptr;
}

unsigned char *__acctwin_twin_cards() {
  WriteLog *Log = listener();
  return Log ? Log->cards() : WriteLog::spareCards();
}

void __acctwin_twin_writes(const abi::Sweep *Writes, uint64_t Levels) {
  if (WriteLog *Log = listener())
    Log->add(*Writes, Levels, Strand::current()->Writes);
}

void __acctwin_twin_writes_anywhere() {
  if (WriteLog *Log = listener())
    Log->addAnywhere();
}
