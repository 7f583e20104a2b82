#include "compiler/ir/frontiers.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace clast::ir {

Frontiers::Frontiers(const DominatorTree &tree, ArrayRef<BasicBlock *> joins) {
  for (const BasicBlock *join : joins)
    for (const BasicBlock *source : predecessors(join))
      if (Node start = tree[source]; start && start != tree[join]->getIDom())
        edges.push_back({start->getDFSNumIn(), tree[join]});
  std::ranges::sort(edges, {}, &Edge::start);
  leaves = std::bit_ceil(edges.size() + 1);
  leastDepths.assign(2 * leaves, UINT_MAX);
  for (auto [index, edge] : enumerate(edges))
    setDepth(index, edge.end->getLevel());
}

void Frontiers::setDepth(size_t edge, unsigned depth) {
  size_t at = leaves + edge;
  leastDepths[at] = depth;
  while ((at /= 2) != 0)
    leastDepths[at] = std::min(leastDepths[2 * at], leastDepths[2 * at + 1]);
}

size_t Frontiers::findShallow(size_t first, unsigned depth) const {
  size_t at = leaves + first;
  while (leastDepths[at] > depth) {
    // On to the largest subtree that starts just right of this one.
    ++at;
    at >>= std::countr_zero(at);
    if (at == 1)
      return edges.size();
  }
  while (at < leaves)
    at = leastDepths[2 * at] <= depth ? 2 * at : 2 * at + 1;
  return at - leaves;
}

std::optional<std::vector<Frontiers::Node>> Frontiers::of(ArrayRef<Node> blocks, size_t mostEdges) {
  SmallVector<Node> pending(blocks);
  SetVector<Node, std::vector<Node>> found;
  // These are hidden until the end, so that each is found once.
  SmallVector<size_t> followed;
  while (!pending.empty() && followed.size() <= mostEdges) {
    Node block = pending.pop_back_val();
    size_t edge =
        std::ranges::lower_bound(edges, block->getDFSNumIn(), {}, &Edge::start) - edges.begin();
    while (followed.size() <= mostEdges) {
      edge = findShallow(edge, block->getLevel());
      if (edge == edges.size() || edges[edge].start > block->getDFSNumOut())
        break;
      followed.push_back(edge);
      setDepth(edge, UINT_MAX);
      if (found.insert(edges[edge].end))
        pending.push_back(edges[edge].end);
    }
  }
  for (size_t edge : followed)
    setDepth(edge, edges[edge].end->getLevel());
  if (followed.size() > mostEdges)
    return std::nullopt;
  return found.takeVector();
}

} // namespace clast::ir
