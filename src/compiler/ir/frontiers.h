#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Dominators.h>

#include <optional>
#include <vector>

namespace clast::ir {

/// Finds iterated dominance frontiers, in time for the edges that lead to them and not for the
/// whole function.
///
/// An edge leads to a block's frontier if it starts in the block's subtree of the dominator tree
/// and ends no deeper than the block. Sorted by their starts, the edges of a subtree are a range,
/// and a tree of minima over their ends' depths finds the shallow ones.
class Frontiers {
public:
  using Node = const llvm::DomTreeNode *;

  /// Only `joins` can be found. Needs: the tree's DFS numbers.
  Frontiers(const llvm::DominatorTree &tree, llvm::ArrayRef<llvm::BasicBlock *> joins);

  /// Gives up after `mostEdges`. A join is listed once.
  std::optional<std::vector<Node>> of(llvm::ArrayRef<Node> blocks, size_t mostEdges = SIZE_MAX);

private:
  struct Edge {
    unsigned start = 0;
    Node end = nullptr;
  };

  void setDepth(size_t edge, unsigned depth);
  /// The first edge from `first` on that ends at `depth` or above; past the last if there is none.
  size_t findShallow(size_t first, unsigned depth) const;

  std::vector<Edge> edges;
  size_t leaves = 1;
  /// A binary heap, with the edges from `leaves` on.
  std::vector<unsigned> leastDepths;
};

} // namespace clast::ir
