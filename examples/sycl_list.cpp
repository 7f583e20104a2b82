// The host links a list in shared memory, and a kernel adds it up. See docs/sycl.md.
#include <sycl/sycl.hpp>

#include <iostream>

struct Node {
  Node *next;
  int value;
};

int main() {
  sycl::queue queue;
  Node *nodes = sycl::malloc_shared<Node>(10, queue);
  for (int index = 0; index < 10; ++index)
    nodes[index] = {index < 9 ? &nodes[index + 1] : nullptr, index + 1};
  queue.single_task([=] {
    for (Node *node = nodes->next; node; node = node->next)
      nodes->value += node->value;
  });
  queue.wait();
  std::cout << nodes->value << " on " << queue.get_device().get_info<sycl::info::device::name>()
            << '\n';
  sycl::free(nodes, queue);
}
