// A file descriptor of ours, in a process that is the user's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace acctwin {

/// Tells a file from every other that exists.
struct FileIdentity {
  uint64_t Device = 0;
  uint64_t Inode = 0;

  bool operator==(const FileIdentity &) const = default;
};

/// Empty if \p Number is not open.
std::optional<FileIdentity> identityOf(int Number);
/// Follows symbolic links. Empty if there is no such file.
std::optional<FileIdentity> identityOf(const std::string &Path);

/// Whether both paths lead to one regular file.
bool isSameFile(const std::string &One, const std::string &Other);

/// The program may have started with a standard stream closed, and may close
/// descriptors that it did not open. So this one keeps clear of the low
/// numbers, and checks before each use that its number is still its own.
///
/// Not thread-safe. A call that fails sets errno.
class Descriptor {
public:
  Descriptor() = default;
  /// Takes over \p Opened, which may be negative.
  explicit Descriptor(int Opened);
  /// As open(2). If the program closes the file, get() opens it again with the
  /// same \p Flags, so a writer needs O_APPEND.
  Descriptor(const std::string &Path, int Flags);
  Descriptor(Descriptor &&Other) noexcept { swap(Other); }
  Descriptor &operator=(Descriptor &&Other) noexcept {
    swap(Other);
    return *this;
  }
  ~Descriptor() { close(); }

  bool isOpen() const { return Number >= 0; }
  /// The number to use now; negative if the file is lost. Costs a system call.
  int get();
  /// False if the system reports an error of an earlier write.
  bool close();

private:
  void adopt(int Opened);
  void swap(Descriptor &Other) noexcept;

  int Number = -1;
  FileIdentity File;
  std::string Path; ///< Absolute; empty if it cannot be opened again.
  int Flags = 0;
};

} // namespace acctwin
