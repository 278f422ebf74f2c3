// The words in the JSON that front ends, the pass and the runtime exchange.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace acctwin::abi {

template <class Enum> struct Spellings;

#define ACCTWIN_ENUMERATOR(Name, Spelling) Name,
#define ACCTWIN_SPELLING(Name, Spelling) std::string_view(Spelling),
#define ACCTWIN_WORDS(Enum, List)                                              \
  enum class Enum : std::uint8_t { List(ACCTWIN_ENUMERATOR) };                 \
  template <> struct Spellings<Enum> {                                         \
    static constexpr std::array Words{List(ACCTWIN_SPELLING)};                 \
  };

// clang-format off
#define ACCTWIN_DIRECTIVES(X)                                                  \
  X(Parallel, "parallel") X(Serial, "serial") X(Kernels, "kernels")            \
  X(Loop, "loop") X(Atomic, "atomic") X(Data, "data")                          \
  X(EnterData, "enter data") X(ExitData, "exit data") X(Update, "update")      \
  X(HostData, "host_data") X(Wait, "wait") X(Init, "init")                     \
  X(Shutdown, "shutdown") X(Set, "set") X(Routine, "routine")                  \
  X(Declare, "declare")   /* of data that lives as long as the program */      \
  X(Compare, "compare")   /* host against device */                            \
  X(Golden, "golden")     /* against the golden file */                        \
  X(Unit, "unit")         /* the settings of a translation unit */             \
  X(Gang, "gang")         /* the private data of each gang of a region */

#define ACCTWIN_CLAUSES(X)                                                     \
  X(Copy, "copy") X(CopyIn, "copyin") X(CopyOut, "copyout")                    \
  X(Create, "create") X(NoCreate, "no_create") X(Present, "present")           \
  X(Delete, "delete") X(DevicePtr, "deviceptr") X(Attach, "attach")            \
  X(Detach, "detach") X(UseDevice, "use_device") X(ToHost, "host")             \
  X(ToDevice, "device") X(Private, "private")                                  \
  X(FirstPrivate, "firstprivate") X(Reduction, "reduction")                    \
  X(If, "if") X(Self, "self") X(IfPresent, "if_present")                       \
  X(Finalize, "finalize") X(DefaultPresent, "default_present")                 \
  X(Async, "async") X(Wait, "wait") X(DefaultAsync, "default_async")           \
  X(DeviceNum, "device_num") X(DeviceType, "device_type")                      \
  X(NumGangs, "num_gangs") X(NumWorkers, "num_workers")                        \
  X(VectorLength, "vector_length") X(Gang, "gang") X(Worker, "worker")         \
  X(Vector, "vector") X(Seq, "seq") X(Auto, "auto")                            \
  X(Independent, "independent") X(Bind, "bind")                                \
  X(Use, "use")           /* a variable from outside a region or loop */       \
  X(Range, "range")       /* the iterations of one level of a loop nest */     \
  X(Target, "target")     /* what an atomic or routine directive is about */

#define ACCTWIN_OPERATORS(X)                                                   \
  X(Add, "+") X(Multiply, "*") X(Max, "max") X(Min, "min") X(BitAnd, "&")      \
  X(BitOr, "|") X(BitXor, "^") X(And, "&&") X(Or, "||")                    \
  X(Equivalent, ".eqv.")

#define ACCTWIN_CATEGORIES(X)                                                  \
  X(Scalar, "scalar") X(Pointer, "pointer") X(Aggregate, "aggregate")

#define ACCTWIN_PASSINGS(X)                                                    \
  X(Value, "value")       /* a snapshot of the host's value */                 \
  X(Pointer, "pointer")   /* a snapshot, turned into a device address */       \
  X(Shared, "shared")     /* the device's copy, made now if there is none */   \
  X(SharedOrValue, "shared or value") /* the device's copy if there is one */  \
  X(Private, "private")   /* nothing: the region has its own */

#define ACCTWIN_COMPARE_MODES(X)                                               \
  X(Off, "off") X(All, "all") X(Values, "values") X(Manual, "manual")

#define ACCTWIN_SWITCHES(X) X(Off, "off") X(On, "on")

#define ACCTWIN_MEMORY_MODES(X)                                                \
  X(Separate, "separate") X(Managed, "managed") X(Unified, "unified")
// clang-format on

ACCTWIN_WORDS(DirectiveKind, ACCTWIN_DIRECTIVES)
ACCTWIN_WORDS(ClauseKind, ACCTWIN_CLAUSES)
ACCTWIN_WORDS(Operator, ACCTWIN_OPERATORS)
ACCTWIN_WORDS(Category, ACCTWIN_CATEGORIES)
/// What a kernel's argument points to.
ACCTWIN_WORDS(Passing, ACCTWIN_PASSINGS)
ACCTWIN_WORDS(CompareMode, ACCTWIN_COMPARE_MODES)
ACCTWIN_WORDS(Switch, ACCTWIN_SWITCHES)
/// What memory the host and the devices share: none, the heap, or all.
ACCTWIN_WORDS(MemoryMode, ACCTWIN_MEMORY_MODES)

#undef ACCTWIN_ENUMERATOR
#undef ACCTWIN_SPELLING
#undef ACCTWIN_WORDS

/// The result is null-terminated and lives for ever.
template <class Enum> constexpr const char *spell(Enum Value) {
  return Spellings<Enum>::Words[static_cast<std::size_t>(Value)].data();
}

template <class Enum>
constexpr std::optional<Enum> parseWord(std::string_view Word) {
  for (std::size_t I = 0; I < Spellings<Enum>::Words.size(); ++I)
    if (Spellings<Enum>::Words[I] == Word)
      return static_cast<Enum>(I);
  return std::nullopt;
}

constexpr bool isCompute(DirectiveKind Kind) {
  return Kind == DirectiveKind::Parallel || Kind == DirectiveKind::Serial ||
         Kind == DirectiveKind::Kernels;
}

/// Whether the clause makes its variable present for a construct.
constexpr bool isMapping(ClauseKind Kind) {
  using enum ClauseKind;
  return Kind == Copy || Kind == CopyIn || Kind == CopyOut || Kind == Create ||
         Kind == NoCreate || Kind == Present;
}

constexpr bool isPrivatizing(ClauseKind Kind) {
  using enum ClauseKind;
  return Kind == Private || Kind == FirstPrivate || Kind == Reduction;
}

/// A reference to data has one operand, the address of the variable or member,
/// then these for each dimension. The stride is in bytes.
enum DimensionOperand : std::uint8_t { Lower, Length, Stride, PerDimension };

/// The letters of a reference's "dims": whether the dimension indexes an array
/// in place, or through a pointer that is stored there.
inline constexpr char ArrayDimension = 'a';
inline constexpr char PointerDimension = 'p';

} // namespace acctwin::abi
