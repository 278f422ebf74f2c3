// The routines that NVIDIA's <openacc.h> adds to the standard's.
#include "runtime/api/Routine.h"

#include <fmt/core.h>

using namespace acctwin::runtime;

static size_t ownProperty(acc_device_property_t Property) {
  return acc_get_property(acc_get_device_num(acc_device_current),
                          acc_device_current, Property);
}

size_t acc_get_memory() { return ownProperty(acc_property_memory); }
size_t acc_get_free_memory() { return ownProperty(acc_property_free_memory); }

// No device keeps freed memory from the system.
void acc_clear_freelists() {}

void acc_set_device(acc_device_t Type) { acc_set_device_type(Type); }
acc_device_t acc_get_device() { return acc_get_device_type(); }

void acc_updatein(const void *Data, size_t Size) {
  acc_update_device(Data, Size);
}
void acc_updateout(void *Data, size_t Size) { acc_update_self(Data, Size); }
void acc_update_host(void *Data, size_t Size) { acc_update_self(Data, Size); }

void acc_present_dump() {
  Routine Call(__func__);
  std::vector<MappingRef> All;
  if (Call.Device)
    All = Call.Device->Table.all();
  std::string Text = fmt::format(
      "acctwin: present on the {}: {}\n",
      Call.Device ? Call.Device->Hardware->name() : "host", All.size());
  for (const MappingRef &Mapped : All)
    Text += fmt::format(
        "{}:{}: {}, {} bytes, host {:#x}, device {:#x}, counts {}+{}\n",
        Mapped->MappedAt.File, Mapped->MappedAt.Line, Mapped->quote(),
        Mapped->Host.size(), Mapped->Host.Begin, Mapped->Device,
        Mapped->StructuredCount, Mapped->DynamicCount);
  fmt::print(stderr, "{}", Text);
}
