// Gives a region's kernel its arguments as parameters.
//
// A region loads the address of each variable from an array. A GPU is faster
// with the values themselves, and LLVM then knows that pointers are global.
#pragma once
#include "acctwin/abi/GpuLaunch.h"
#include "compiler-pass/passes/Markers.h"

namespace acctwin::pass {

/// One of the words that the host sends.
struct Word {
  abi::GpuWord Kind;
  unsigned Argument = 0;
  uint64_t Offset = 0;
  uint64_t Size = 0;
};

/// Where a parameter of the region's function comes from.
struct Parameter {
  Type *Held;
  unsigned Word;
  /// The next word is abi::GpuWord::Present.
  bool MayBePresent = false;
  bool IsRestrict = false;
};

struct Signature {
  std::vector<Word> Words;
  std::vector<Parameter> Parameters;

  /// That of an abi::RegionFunction.
  static Signature ofTable(LLVMContext &Context);
  /// Each is a pointer or a 64-bit integer.
  SmallVector<Type *> wordTypes() const;
};

/// Replaces \p Region, which has one of \p Uses for each argument, by a
/// function with the parameters of \p Made.
Function *takeParameters(Function &Region, ArrayRef<Described> Uses,
                         Signature &Made);

/// The value of type \p Held in the low bytes of \p Sent.
Value *fromWord(IRBuilderBase &Build, Value *Sent, Type *Held);

/// Drops each variable that only ever holds a parameter, since all lanes have
/// those. \p Code must have no markers.
void forwardParameters(Function &Code);

/// The one store to \p Variable, if it is simple and has just one.
StoreInst *onlyStoreTo(AllocaInst &Variable);

} // namespace acctwin::pass
