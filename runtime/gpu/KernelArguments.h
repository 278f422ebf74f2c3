// Turns a launch's arguments into the words that its kernels take.
#pragma once

#include "runtime/device/RunningRegion.h"
#include "runtime/gpu/GpuMemory.h"

namespace acctwin::runtime {

/// What a region's kernels read from memory, since it does not fit in words:
/// the addresses of globals, and larger snapshots. It stays on the device, so a
/// launch that needs the same bytes as the last one copies nothing.
class Packet {
public:
  /// Makes room, and returns where the bytes will be.
  Address reserve(GpuMemory &Memory, uint64_t Size);
  void send(GpuMemory &Memory, std::vector<std::byte> Bytes);

private:
  GpuMemory::Buffer Room;
  Address OnDevice = 0;
  std::vector<std::byte> Sent;
};

class KernelArguments {
public:
  /// Sends what \p Kernel needs of \p Region and \p Globals through \p Through.
  KernelArguments(const RunningRegion &Region, const GpuKernel &Kernel,
                  std::span<const Address> Globals, GpuMemory &Memory,
                  Packet &Through);

  /// For abi::GpuLaunch::Globals.
  Address globals() const { return Base; }
  std::vector<uint64_t> words() const;

private:
  bool needsMemory(const KernelWord &Word) const;
  /// The argument's value or, if it is indirect, what it points to.
  Address valueOf(size_t Index) const;
  Address addressOfArgument(size_t Index) const;
  uint64_t wordFor(const KernelWord &Word) const;

  const GpuKernel &Kernel;
  GpuMemory &Memory;
  std::vector<KernelArgument> Given;
  Range Snapshots;
  /// On the device: the globals, the table of arguments, the values of indirect
  /// ones, and the snapshots.
  Address Base = 0, Table = 0, Values = 0, Copies = 0;
};

} // namespace acctwin::runtime
