// Reads and edits the directives in marked IR.
#include "compiler-pass/passes/Markers.h"
#include "acctwin/abi/Markers.h"
#include "compiler-pass/passes/Addresses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

namespace acctwin::pass {

static StringRef calleeName(const Value *Candidate) {
  const auto *Call = dyn_cast<CallInst>(Candidate);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

bool isMarker(const Value *Candidate) {
  return calleeName(Candidate).starts_with(marker::Prefix);
}

bool hasMarkers(const Function &Code) {
  return any_of(instructions(Code),
                [](const Instruction &Each) { return isMarker(&Each); });
}

Constant *makeText(Module &Unit, StringRef Text) {
  return IRBuilder<>(Unit.getContext())
      .CreateGlobalString(Text, "acctwin.text", 0, &Unit);
}

Constant *makeJson(Module &Unit, const KeyValues &Keys) {
  return makeText(Unit, Keys.json());
}

[[noreturn]] static void reject(const CallInst *Marker, const Twine &Problem) {
  reportFatalUsageError("acctwin: a marker in '" +
                        Marker->getFunction()->getName() + "' " + Problem);
}

template <class Enum>
static Enum readKeys(const CallInst *Marker, abi::Key<Enum> KindKey,
                     Described &Into) {
  StringRef Text;
  getConstantStringInfo(Marker->getArgOperand(1), Text);
  Expected<KeyValues> Parsed = KeyValues::parse(Text);
  if (!Parsed)
    reject(Marker, "is not JSON: " + toString(Parsed.takeError()));
  Into.Keys = std::move(*Parsed);
  std::optional<Enum> Kind = Into.word(KindKey);
  if (!Kind)
    reject(Marker, Twine("names no known ") + KindKey.Spelling);
  return *Kind;
}

static void addMarker(Directive &Owner, CallInst *Marker) {
  StringRef Name = calleeName(Marker);
  if (Name == marker::Clause) {
    Clause &Added = Owner.Clauses.emplace_back();
    Added.Kind = readKeys(Marker, key::Clause, Added);
    Added.Call = Marker;
  } else if (Name == marker::Body) {
    Owner.Body = Marker;
  } else if (Name == marker::End) {
    Owner.Ends.push_back(Marker);
  } else if (Name == marker::Test) {
    Owner.Tests.push_back(Marker);
  } else if (Name == marker::Pick) {
    Owner.Picks.push_back(Marker);
  }
}

Directives readDirectives(Function &Code) {
  Directives Found;
  DenseMap<const Value *, Directive *> ByToken;
  for (Instruction &Each : instructions(Code)) {
    if (calleeName(&Each) != marker::Begin)
      continue;
    Directive &Added = Found.emplace_back();
    Added.Begin = cast<CallInst>(&Each);
    Added.Kind = readKeys(Added.Begin, key::Directive, Added);
    Added.Token = dyn_cast<AllocaInst>(Each.getOperand(0));
    if (!Added.Token)
      reject(Added.Begin, "has a token that is not a local variable");
    ByToken[Added.Token] = &Added;
  }
  for (Instruction &Each : instructions(Code)) {
    if (!isMarker(&Each))
      continue;
    Directive *Owner = ByToken.lookup(Each.getOperand(0));
    if (!Owner)
      reject(cast<CallInst>(&Each), "has no beginning");
    addMarker(*Owner, cast<CallInst>(&Each));
  }

  // A clause's expression may end the program, and leave no body.
  Found.remove_if([](Directive &Each) {
    bool Unreached = !Each.Body;
    if (Unreached)
      Each.erase();
    return Unreached;
  });
  for (Directive &Each : Found) {
    for (User *Other : make_early_inc_range(Each.Token->users()))
      if (!isMarker(Other))
        cast<Instruction>(Other)->eraseFromParent();
    Each.extent();
  }
  DenseMap<const BasicBlock *, Directive *> Innermost;
  for (Directive &Each : Found) {
    Each.Parent = Innermost.lookup(Each.Begin->getParent());
    for (BasicBlock *Block : Each.extent())
      Innermost[Block] = &Each;
  }
  return Found;
}

Clause *Directive::find(ClauseKind Wanted) {
  auto Range = clauses(Wanted);
  return Range.empty() ? nullptr : &*Range.begin();
}

bool Directive::isWithin(const Directive &Outer) const {
  return Parent && (Parent == &Outer || Parent->isWithin(Outer));
}

Blocks Directive::extent() {
  SmallPtrSet<const BasicBlock *, 4> Exits;
  for (CallInst *End : Ends) {
    if (End->getPrevNode())
      End->getParent()->splitBasicBlock(End);
    Exits.insert(End->getParent());
  }
  BasicBlock *First = Body->getParent()->getSingleSuccessor();
  if (!First || !Body->getNextNode()->isTerminator() ||
      !First->getSinglePredecessor() || Exits.contains(First))
    First = Body->getParent()->splitBasicBlock(Body->getNextNode());

  bool WithHandlers =
      Kind == DirectiveKind::Data || Kind == DirectiveKind::HostData;
  Blocks Found;
  Found.insert(First);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (BasicBlock *Successor : successors(Found[Next]))
      if (!Exits.contains(Successor) && (WithHandlers || !Successor->isEHPad()))
        Found.insert(Successor);
  return Found;
}

static CallInst *callMarker(Instruction *Before, StringRef Name,
                            ArrayRef<Value *> Arguments) {
  IRBuilder<> Build(Before);
  SmallVector<Type *, 2> Fixed(std::min<size_t>(Arguments.size(), 2),
                               Build.getPtrTy());
  return Build.CreateCall(Before->getModule()->getOrInsertFunction(
                              Name, FunctionType::get(Build.getVoidTy(), Fixed,
                                                      Name == marker::Clause)),
                          Arguments);
}

Clause &Directive::add(ClauseKind Added, KeyValues Description,
                       ArrayRef<Value *> Operands) {
  Description.set(key::Clause, Added);
  SmallVector<Value *> Arguments{Token,
                                 makeJson(*Body->getModule(), Description)};
  append_range(Arguments, Operands);
  Clauses.push_back({{std::move(Description)},
                     Added,
                     callMarker(Body, marker::Clause, Arguments)});
  return Clauses.back();
}

void Directive::remove(Clause &Removed) {
  Removed.Call->eraseFromParent();
  Clauses.remove_if([&](const Clause &Each) { return &Each == &Removed; });
}

void Directive::save() {
  Module &Unit = *Begin->getModule();
  Begin->setArgOperand(1, makeJson(Unit, Keys));
  for (Clause &Each : Clauses)
    Each.Call->setArgOperand(1, makeJson(Unit, Each.Keys));
}

void Directive::erase() {
  for (User *Each : make_early_inc_range(Token->users())) {
    auto *Marker = cast<Instruction>(Each);
    if (calleeName(Marker) == marker::Test)
      Marker->replaceAllUsesWith(Marker->getOperand(3));
    else if (calleeName(Marker) == marker::Pick)
      Marker->replaceAllUsesWith(ConstantInt::getTrue(Marker->getContext()));
    Marker->eraseFromParent();
  }
  Token->eraseFromParent();
  Token = nullptr;
}

Directive makeDirective(DirectiveKind Kind, KeyValues Keys, Instruction *First,
                        ArrayRef<Instruction *> Lasts) {
  Directive Made;
  Made.Kind = Kind;
  Made.Keys = std::move(Keys);
  Made.Keys.set(key::Directive, Kind);
  Made.Token =
      makeLocal(*First->getFunction(), Type::getInt64Ty(First->getContext()));
  Made.Begin =
      callMarker(First, marker::Begin,
                 {Made.Token, makeJson(*First->getModule(), Made.Keys)});
  Made.Body = callMarker(First, marker::Body, {Made.Token});
  for (Instruction *Last : Lasts)
    Made.Ends.push_back(callMarker(Last, marker::End, {Made.Token}));
  return Made;
}

void removeMarkerDeclarations(Module &Unit) {

  for (Function &Each : make_early_inc_range(Unit))
    if (Each.getName().starts_with(marker::Prefix) && Each.use_empty())
      Each.eraseFromParent();
  for (GlobalVariable &Each : make_early_inc_range(Unit.globals()))
    if (StringRef Text; Each.hasPrivateLinkage() && Each.use_empty() &&
                        getConstantStringInfo(&Each, Text) &&
                        Text.starts_with("{\""))
      Each.eraseFromParent();
}

} // namespace acctwin::pass
