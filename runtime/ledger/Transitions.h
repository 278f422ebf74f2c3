// The states of one copy of a byte, and how each event changes them.
//
// A mapped byte has a copy on the host and one on a device, and each is the
// other's peer. docs/design.md shows this table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace acctwin::runtime {

enum class State : uint8_t {
  Current,     ///< Holds the newest value. Most bytes do, and have no record.
  Unsure,      ///< Its peer may or may not have been written since.
  Behind,      ///< Its peer has a newer value.
  Unset,       ///< Nothing has given it a value.
  UnsetBehind, ///< Unset, and its peer has been written since.
  Stale,       ///< Holds an old value, and no transfer would bring the new one.
};

enum class Event : uint8_t {
  Create,   ///< It was allocated on a device, with no values.
  Write,    ///< It was given a current value, or its memory ended.
  MayWrite, ///< A library had it, and not all of its accesses were seen.
  PeerWrite,
  PeerMayWrite,
  Agree,    ///< It was found to hold the same value as its peer.
  PeerLost, ///< Its peer was unmapped, or was overwritten with this copy.
  CopyOut,  ///< It was copied. The next state is that of the new copy.
};

constexpr State nextState(State Now, Event Seen) {
  using enum State;
  // clang-format off
  constexpr std::array<std::array<State, 6>, 8> Table{{
      //                  Current  Unsure   Behind   Unset        UnsetBehind  Stale
      /* Create */       {Unset,   Unset,   Unset,   Unset,       Unset,       Unset},
      /* Write */        {Current, Current, Current, Current,     Current,     Current},
      /* MayWrite */     {Current, Unsure,  Unsure,  Unsure,      Unsure,      Current},
      /* PeerWrite */    {Behind,  Behind,  Behind,  UnsetBehind, UnsetBehind, Behind},
      /* PeerMayWrite */ {Unsure,  Unsure,  Behind,  Unset,       UnsetBehind, Unsure},
      /* Agree */        {Current, Current, Current, Unset,       Current,     Stale},
      /* PeerLost */     {Current, Current, Stale,   Unset,       Unset,       Stale},
      /* CopyOut */      {Current, Current, Stale,   Unset,       Unset,       Stale}}};
  // clang-format on
  return Table[static_cast<size_t>(Seen)][static_cast<size_t>(Now)];
}

/// Whether using the value is a finding. No other event is one.
constexpr bool isWrong(State Now) {
  return Now != State::Current && Now != State::Unsure;
}
constexpr bool isUnset(State Now) {
  return Now == State::Unset || Now == State::UnsetBehind;
}
constexpr bool isBehind(State Now) {
  return Now == State::Behind || Now == State::UnsetBehind;
}

} // namespace acctwin::runtime
