#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// The electric potential on a plane. An atom is a position and, in w, a charge.
kernel void potential(global const double4 *atoms, int count, global double *grid, double spacing) {
  double x = get_global_id(0) * spacing;
  double y = get_global_id(1) * spacing;
  double sum = 0.0;
  for (int i = 0; i < count; i++) {
    double4 atom = atoms[i];
    double dx = atom.x - x;
    double dy = atom.y - y;
    sum += atom.w / sqrt(dx * dx + dy * dy + atom.z * atom.z);
  }
  grid[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
