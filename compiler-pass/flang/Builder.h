// Builds FIR at one place in the source, and the markers of a directive.
#pragma once
#include "acctwin/abi/Vocabulary.h"
#include "compiler-pass/flang/Unit.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"

namespace acctwin::fortran {
namespace acc = mlir::acc;
namespace arith = mlir::arith;
using abi::ClauseKind;
using abi::DirectiveKind;
using llvm::ArrayRef, llvm::SmallVector, llvm::StringRef, llvm::Twine;
using llvm::cast, llvm::dyn_cast, llvm::isa, llvm::isa_and_present;
using mlir::Block, mlir::Operation, mlir::Type, mlir::Value;

class Builder : public fir::FirOpBuilder {
public:
  /// Inserts before \p At, and takes its place in the source.
  Builder(Unit &File, Operation *At);

  template <class Op, class... Arguments> Op make(Arguments &&...Given) {
    return Op::create(*this, Place, std::forward<Arguments>(Given)...);
  }
  Value convert(Type To, Value From) { return createConvert(Place, To, From); }
  Value load(Value Address) { return make<fir::LoadOp>(Address); }
  void store(Value Stored, Value Address) {
    make<fir::StoreOp>(Stored, Address);
  }
  /// A new variable in the function's frame.
  Value local(Type Stored) { return createTemporary(Place, Stored); }

  /// The operands of markers are 64-bit integers and untyped addresses.
  Value integer(int64_t Number);
  Value integer(Value Number) { return convert(getI64Type(), Number); }
  Value address(Value Typed) { return convert(getRefType(getI8Type()), Typed); }
  Value add(Value Left, Value Right);
  Value subtract(Value Left, Value Right);
  Value multiply(Value Left, Value Right);
  Value atLeastZero(Value Number);

  /// Calls a stand-in; see Unit.h. \p Result may be null.
  Value call(StringRef Name, ArrayRef<Value> Arguments, Type Result = {});
  Value alias(Value Address);
  Value text(std::string Text);

  /// Moves the code of a construct to here. Its arguments must be unused.
  void moveHere(mlir::Region &Code);

  std::string file() const;
  unsigned line() const;
  mlir::func::FuncOp function() const;
  void warn(const Twine &Text) const;
  void error(const Twine &Text) const;

  Unit &File;
  mlir::Location Place;
};

/// The markers of one directive, which go where the builder then is.
class Marked {
public:
  Marked(Builder &Build, DirectiveKind Kind, KeyValues Keys = {});

  void add(ClauseKind Kind, KeyValues Keys = {}, ArrayRef<Value> Operands = {});
  void body();
  void end();
  /// body(), \p Code and end().
  void around(mlir::Region *Code);

  Builder &Build;
  Value Token;
};

/// The code of a construct, or some blocks of it.
class Extent {
public:
  explicit Extent(mlir::Region &Code);
  explicit Extent(ArrayRef<Block *> Blocks) : Blocks(Blocks) {}

  bool contains(Block *Inner) const;
  bool contains(Operation *Inner) const { return contains(Inner->getBlock()); }
  bool defines(Value Inner) const { return contains(Inner.getParentBlock()); }
  /// Outer operations first.
  SmallVector<Operation *> operations() const;
  /// The operands whose values come from outside.
  SmallVector<mlir::OpOperand *> inputs() const;
  bool callsGangRoutine(const Unit &File) const;

private:
  SmallVector<Block *> Blocks;
};

/// The operations of type \p Op under \p Root, outer ones first.
template <class Op> SmallVector<Op> collect(Operation *Root) {
  SmallVector<Op> Found;
  Root->walk<mlir::WalkOrder::PreOrder>(
      [&](Op Each) { Found.push_back(Each); });
  return Found;
}

/// The name in the source of what Flang calls \p Symbol.
std::string sourceName(StringRef Symbol);
Value withoutConversions(Value Converted);
/// Empty for a call through a pointer.
StringRef calleeName(fir::CallOp Call);

} // namespace acctwin::fortran
