/*!
[config]
name: C++ for OpenCL: classes in each address space, templates, references and lambdas
clc_version_min: 12
build_options: -cl-std=CLC++2021
kernel_name: shapes

[test]
name: four work-items
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_out: 0 buffer int[8] 2 4 6 8 10 12 14 16
arg_out: 1 buffer int[16] 56 13 6 21 56 53 14 41 56 125 22 61 56 229 30 81
!*/

namespace geometry {

template <class T> struct Pair {
    T x, y;
    Pair &operator+=(const Pair &other) { x += other.x; y += other.y; return *this; }
    T product() const { return x * y; }
};

template <class Derived> struct Shape {
    int size() const { return static_cast<const Derived *>(this)->area() + 1; }
};

struct Tagged { char tag = 4; };

struct Box : Tagged, Shape<Box> {
    Pair<int> sides;
    explicit Box(const Pair<int> &given) : sides(given) {}
    int area() const { return sides.product() + tag; }
};

} // namespace geometry

struct Counter {
    int &count;
    explicit Counter(int &count) : count(count) { count *= 10; }
    ~Counter() { ++count; }
};

template <class... Values> constexpr auto sum(Values... values) { return (values + ...); }
template <class Action> void twice(Action action) { action(); action(); }

kernel void shapes(global geometry::Pair<int> *pairs, global int *out)
{
    local geometry::Pair<int> last;
    const int id = get_local_id(0);
    const geometry::Pair<int> own = pairs[id];
    if (id == 3)
        last = own;
    pairs[id] += own;
    barrier(CLK_LOCAL_MEM_FENCE);

    out[4 * id] = last.product();
    out[4 * id + 1] = geometry::Box(pairs[id]).size();
    int total = 0;
    auto [x, y] = own;
    twice([&total, step = sum(x, y)] { total += step; });
    out[4 * id + 2] = total;
    int count = own.y;
    { Counter scope(count); }
    out[4 * id + 3] = count;
}
