; The cooperative matrices of `gemm_half.cl`, for which OpenCL C has no types.
target triple = "spir64"
%a = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 16, 0)
%b = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 16, 1)
%sum = type target("spirv.CooperativeMatrixKHR", float, 3, 16, 16, 2)
%tiles = type { %a, [4 x %b], [4 x [4 x %sum]] }
@staged = internal addrspace(3) global [1696 x <4 x i32>] undef

declare %a @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(3), i32, i32)
declare %b @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(3), i32, i32)
declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), %sum, i32, i32)
declare %sum @__spirv_CooperativeMatrixMulAddKHR(%a, %b, %sum)
declare %sum @__spirv_CompositeConstruct(float)
declare spir_func void @multiply_blocks(ptr, ptr addrspace(3), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32)

define spir_kernel void @gemm_half(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %n) !reqd_work_group_size !{i32 256, i32 1, i32 1} {
  %tiles = alloca %tiles
  call spir_func void @multiply_blocks(ptr %tiles, ptr addrspace(3) @staged, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %n)
  ret void
}

define spir_func void @load_a(ptr %tiles, ptr addrspace(3) %from, i32 %stride) {
  %a = call %a @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(3) %from, i32 0, i32 %stride)
  store %a %a, ptr %tiles
  ret void
}

define spir_func void @load_b(ptr %tiles, i32 %column, ptr addrspace(3) %from, i32 %stride) {
  %b = call %b @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(3) %from, i32 0, i32 %stride)
  %place = getelementptr %tiles, ptr %tiles, i32 0, i32 1, i32 %column
  store %b %b, ptr %place
  ret void
}

define spir_func void @clear_sum(ptr %tiles, i32 %row, i32 %column) {
  %zero = call %sum @__spirv_CompositeConstruct(float 0.0)
  %place = getelementptr %tiles, ptr %tiles, i32 0, i32 2, i32 %row, i32 %column
  store %sum %zero, ptr %place
  ret void
}

define spir_func void @add_product(ptr %tiles, i32 %row, i32 %column) {
  %placeOfB = getelementptr %tiles, ptr %tiles, i32 0, i32 1, i32 %column
  %place = getelementptr %tiles, ptr %tiles, i32 0, i32 2, i32 %row, i32 %column
  %a = load %a, ptr %tiles
  %b = load %b, ptr %placeOfB
  %old = load %sum, ptr %place
  %new = call %sum @__spirv_CooperativeMatrixMulAddKHR(%a %a, %b %b, %sum %old)
  store %sum %new, ptr %place
  ret void
}

define spir_func void @store_sum(ptr %tiles, i32 %row, i32 %column, ptr addrspace(1) %to, i32 %stride) {
  %place = getelementptr %tiles, ptr %tiles, i32 0, i32 2, i32 %row, i32 %column
  %sum = load %sum, ptr %place
  call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %to, %sum %sum, i32 0, i32 %stride)
  ret void
}
