// Searches the program headers of the loaded objects.
#include "runtime/base/Segments.h"

#include <cerrno>
#include <link.h>
#include <linux/futex.h>
#include <span>
#include <sys/syscall.h>
#include <unistd.h>

namespace acctwin::runtime {

static int searchObject(dl_phdr_info *Object, size_t, void *Pointer) {
  Segment Found = Segment::None;
  for (size_t I = 0; I < Object->dlpi_phnum; ++I) {
    const auto &Header = Object->dlpi_phdr[I];
    if (addressOf(Pointer) - Object->dlpi_addr - Header.p_vaddr >=
        Header.p_memsz)
      continue;
    if (Header.p_type == PT_GNU_RELRO ||
        (Header.p_type == PT_LOAD && !(Header.p_flags & PF_W)))
      return static_cast<int>(Segment::Constant);
    if (Header.p_type == PT_LOAD)
      Found = Segment::Variables;
  }
  return static_cast<int>(Found);
}

Segment segmentOf(Address Pointer) {
  return static_cast<Segment>(
      dl_iterate_phdr(searchObject, pointerTo(Pointer)));
}

Range constantDataAround(Address Pointer) {
  auto Search = [](dl_phdr_info *Object, size_t, void *Given) {
    Range &Wanted = *static_cast<Range *>(Given);
    for (const auto &Header :
         std::span(Object->dlpi_phdr, Object->dlpi_phnum)) {
      Address Begin = Object->dlpi_addr + Header.p_vaddr;
      if (Wanted.Begin - Begin < Header.p_memsz &&
          (Header.p_type == PT_GNU_RELRO ||
           (Header.p_type == PT_LOAD && Header.p_flags == PF_R))) {
        Wanted = {Begin, Begin + Header.p_memsz};
        return 1;
      }
    }
    return 0;
  };
  Range Found{Pointer, Pointer};
  dl_iterate_phdr(Search, &Found);
  return Found;
}

bool isWritable(Address Pointer) {
  // The kernel adds zero to the word atomically, or says that it cannot.
  int Errno = errno;
  uint32_t Unused = 0;
  bool Refused = syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, 0,
                         Pointer - Pointer % sizeof Unused,
                         FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) < 0 &&
                 errno == EFAULT;
  errno = Errno;
  return !Refused;
}

} // namespace acctwin::runtime
