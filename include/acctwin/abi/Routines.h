// How a call of an OpenACC data routine gets its place and its argument's name.
#pragma once
#include <string_view>

namespace acctwin::abi {

inline constexpr char CallNotice[] = "__acctwin_next_call";

/// Whether the routine of that name acts on data that the program can name.
constexpr bool takesData(std::string_view Routine) {
  for (std::string_view Start :
       {"acc_copy", "acc_create", "acc_pc", "acc_present_or_", "acc_delete",
        "acc_update", "acc_memcpy_", "acc_map_data", "acc_unmap_data",
        "acc_attach", "acc_detach"})
    if (Routine.starts_with(Start))
      return true;
  return false;
}

/// Which of its arguments that is: the host's, if there is one.
constexpr unsigned dataArgumentOf(std::string_view Routine) {
  return Routine.starts_with("acc_memcpy_to_device");
}

} // namespace acctwin::abi

/// Describes a call that this thread is about to make to such a routine. \p
/// Description is as a site's, with a `target` clause for the data.
extern "C" [[gnu::visibility("default")]] void
__acctwin_next_call(const char *Description);
