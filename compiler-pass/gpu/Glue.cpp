// Finds regions in which the code around the gang loops is only glue.
#include "compiler-pass/gpu/Glue.h"
#include "compiler-pass/gpu/Frames.h"
#include "compiler-pass/gpu/Mentions.h"
#include "compiler-pass/passes/Library.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace acctwin::pass {
namespace {

bool isGlue(Instruction &Each) {
  if (Each.isAtomic() || Each.isVolatile())
    return false;
  if (Value *Written = destinationOf(Each))
    return variableAt(Written);
  auto *Call = dyn_cast<CallInst>(&Each);
  return isa<LoadInst>(Each) || isMarker(&Each) || isPure(Each) ||
         (Call && classify(*Call) == Known::Stops);
}

/// Whether an `atomic`, which markers hide, is outside \p Loops.
bool hasAtomicOutside(Directives &Found, const Blocks &Loops) {
  return any_of(Found, [&](const Directive &Each) {
    return Each.Kind == DirectiveKind::Atomic &&
           !Loops.contains(Each.Body->getParent());
  });
}

bool isGlueAround(Function &Code, Directives &Found, const Blocks &Loops) {
  return !hasAtomicOutside(Found, Loops) &&
         all_of(Code, [&](BasicBlock &Block) {
           return Loops.contains(&Block) || all_of(Block, isGlue);
         });
}

/// Whether nothing but the bounds of loops comes of \p Computed.
bool onlyBoundsLoops(const Instruction &Computed) {
  return all_of(Computed.users(), [](const User *Each) {
    return isMarker(Each) ||
           (isa<CastInst, BinaryOperator, CmpInst, SelectInst>(Each) &&
            onlyBoundsLoops(*cast<Instruction>(Each)));
  });
}

struct Nest {
  Directive *Loop;
  Blocks Extent;
  Blocks After; ///< All that may run once it has ended.
};

bool hasOwnCopy(const Directive &Loop, const AllocaInst &Variable) {
  return any_of(Loop.Clauses, [&](const Clause &Each) {
    return abi::isPrivatizing(Each.Kind) &&
           Each.Kind != ClauseKind::Reduction && Each.operand(0) == &Variable;
  });
}

/// Whether a value that a nest leaves in \p Variable may be used later.
bool carriesResult(AllocaInst &Variable, ArrayRef<Nest> Nests,
                   const Blocks &InNests) {
  SmallVector<Mention> All = mentionsOf(Variable);
  erase_if(All, [&](const Mention &Each) {
    return any_of(Nests, [&](const Nest &Around) {
      return Around.Extent.contains(Each.At->getParent()) &&
             any_of(Around.Loop->clauses(ClauseKind::Private),
                    [&](Clause &Item) { return Item.operand(0) == &Variable; });
    });
  });
  auto Has = [&](const Blocks &Where, Mention::Kind Except) {
    return any_of(All, [&](const Mention &Each) {
      return Each.Does != Except && Where.contains(Each.At->getParent());
    });
  };
  return any_of(All,
                [&](const Mention &Each) {
                  return Each.Does == Mention::Escapes &&
                         !InNests.contains(Each.At->getParent());
                }) ||
         any_of(Nests, [&](const Nest &Each) {
           return !hasOwnCopy(*Each.Loop, Variable) &&
                  Has(Each.Extent, Mention::Reads) &&
                  Has(Each.After, Mention::Writes);
         });
}

std::vector<Nest> findNests(Directives &Found) {
  std::vector<Nest> Nests;
  // Finding an extent splits blocks, so all are split first.
  for (Directive &Each : Found)
    Each.extent();
  for (Directive &Each : Found) {
    if (!Each.flag(key::Fork))
      continue;
    if (Each.Ends.size() != 1)
      return {};
    Nests.push_back(
        {&Each, Each.extent(),
         Blocks(from_range, depth_first(Each.Ends.front()->getParent()))});
  }
  return Nests;
}

bool areSeparable(Function &Region, Directives &Found, ArrayRef<Nest> Nests) {
  Blocks InNests;
  for (const Nest &Each : Nests) {
    InNests.insert_range(Each.Extent);
    if (any_of(InNests, [&](BasicBlock *Earlier) {
          return Each.After.contains(Earlier);
        }))
      return false;
    for (BasicBlock *Block : Each.Extent)
      for (Instruction &Inner : *Block)
        for (User *Later : Inner.users())
          if (!Each.Extent.contains(cast<Instruction>(Later)->getParent()))
            return false;
  }
  // Each gang of each later nest runs the glue again, after memory has changed.
  auto ReadsMemory = [&](Instruction &Each) {
    Value *Source = sourceOf(Each);
    return Source && !variableAt(Source) &&
           !InNests.contains(Each.getParent()) &&
           !(isa<LoadInst>(Each) && onlyBoundsLoops(Each));
  };
  return isGlueAround(Region, Found, InNests) &&
         none_of(instructions(Region), ReadsMemory) &&
         none_of(variablesOf(Region), [&](AllocaInst *Variable) {
           return carriesResult(*Variable, Nests, InNests);
         });
}

void keepOnlyNest(Function &Region, size_t Kept) {
  Directives Found = readDirectives(Region);
  for (auto [Index, Each] : enumerate(findNests(Found))) {
    if (Index == Kept)
      continue;
    Each.Loop->Body->getNextNode()->setSuccessor(
        0, Each.Loop->Ends.front()->getParent());
    Each.Loop->erase();
  }
  EliminateUnreachableBlocks(Region);
}

} // namespace

Directive *findSoleGangLoop(Function &Code, Directives &Found) {
  auto IsGangLoop = [](const Directive &Each) {
    return Each.number(key::Gang) != 0;
  };
  if (count_if(Found, IsGangLoop) != 1)
    return nullptr;
  Directive &Loop = *find_if(Found, IsGangLoop);
  return Loop.number(key::Gang) == 1 && Loop.find(ClauseKind::Range) &&
                 Loop.Ends.size() == 1 &&
                 isGlueAround(Code, Found, Loop.extent())
             ? &Loop
             : nullptr;
}

SmallVector<Function *> separateNests(Function &Region) {
  Directives Found = readDirectives(Region);
  std::vector<Nest> Nests = findNests(Found);
  SmallVector<Function *> Copies;
  if (Nests.empty() || !areSeparable(Region, Found, Nests))
    return Copies;
  for (size_t Index = 0; Index < Nests.size(); ++Index) {
    ValueToValueMapTy Map;
    keepOnlyNest(*Copies.emplace_back(CloneFunction(&Region, Map)), Index);
  }
  return Copies;
}

} // namespace acctwin::pass
