; Cooperative matrices of TILE by TILE. Each kernel runs as one subgroup.
target triple = "spir64"
%a = type target("spirv.CooperativeMatrixKHR", half, 3, TILE, TILE, 0)
%b = type target("spirv.CooperativeMatrixKHR", half, 3, TILE, TILE, 1)
%sum = type target("spirv.CooperativeMatrixKHR", float, 3, TILE, TILE, 2)
%narrow = type target("spirv.CooperativeMatrixKHR", half, 3, TILE, TILE, 2)
@staged = internal addrspace(3) global [TILE x [TILE x float]] undef, align 16

declare %a @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(1), i32, i32)
declare %b @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(1), i32, i32)
declare %sum @__spirv_CooperativeMatrixLoadKHR_sum(ptr addrspace(4), i32, i32)
declare void @__spirv_CooperativeMatrixStoreKHR_sum(ptr addrspace(4), %sum, i32, i32)
declare void @__spirv_CooperativeMatrixStoreKHR_narrow(ptr addrspace(1), %narrow, i32, i32)
declare %sum @__spirv_CooperativeMatrixMulAddKHR(%a, %b, %sum)
declare i32 @__spirv_CooperativeMatrixLengthKHR(%sum)
declare %sum @__spirv_CompositeConstruct(float)
declare %sum @__spirv_FAdd(%sum, %sum)
declare %sum @__spirv_MatrixTimesScalar(%sum, float)
declare %narrow @__spirv_FConvert(%sum)
declare ptr @__spirv_AccessChain(ptr, i32)
declare void @_Z7barrierj(i32) convergent

; out = 1 + rounds * left * transpose(right), with `left` starting at `start`.
define spir_kernel void @product(ptr addrspace(1) %left, ptr addrspace(1) %right, ptr addrspace(1) %out,
                                 i32 %rounds, i32 %start, i32 %stride) {
entry:
  %ones = call %sum @__spirv_CompositeConstruct(float 1.0)
  %first = getelementptr half, ptr addrspace(1) %left, i32 %start
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %before = phi %sum [%ones, %entry], [%after, %loop]
  %l = call %a @__spirv_CooperativeMatrixLoadKHR_a(ptr addrspace(1) %first, i32 0, i32 %stride)
  %r = call %b @__spirv_CooperativeMatrixLoadKHR_b(ptr addrspace(1) %right, i32 1, i32 TILE)
  %after = call %sum @__spirv_CooperativeMatrixMulAddKHR(%a %l, %b %r, %sum %before)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %done
done:
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  call void @__spirv_CooperativeMatrixStoreKHR_sum(ptr addrspace(4) %generic, %sum %after, i32 0, i32 TILE)
  ret void
}

define internal spir_func void @square(ptr %matrix) noinline {
entry:
  %length = call i32 @__spirv_CooperativeMatrixLengthKHR(%sum poison)
  %copy = alloca %sum
  %old = load %sum, ptr %matrix
  store %sum %old, ptr %copy
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %place = call ptr @__spirv_AccessChain(ptr %copy, i32 %index)
  %value = load float, ptr %place
  %squared = fmul float %value, %value
  store float %squared, ptr %place
  %next = add i32 %index, 1
  %again = icmp ult i32 %next, %length
  br i1 %again, label %loop, label %done
done:
  %new = load %sum, ptr %copy
  store %sum %new, ptr %matrix
  ret void
}

; Of `in` and 3 * `in`, the one that `which` names is squared, and `out` is their sum as halves. With
; `which`, the first is read from a transposed copy in local memory.
define spir_kernel void @elements(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %which) {
  %both = alloca [2 x %sum]
  %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) @staged to ptr addrspace(4)
  %plain = call %sum @__spirv_CooperativeMatrixLoadKHR_sum(ptr addrspace(4) %global, i32 0, i32 TILE)
  call void @__spirv_CooperativeMatrixStoreKHR_sum(ptr addrspace(4) %local, %sum %plain, i32 1, i32 TILE)
  call void @_Z7barrierj(i32 1)
  %isFirst = icmp eq i32 %which, 0
  %source = select i1 %isFirst, ptr addrspace(4) %global, ptr addrspace(4) %local
  %first = call %sum @__spirv_CooperativeMatrixLoadKHR_sum(ptr addrspace(4) %source, i32 0, i32 TILE)
  %triple = call %sum @__spirv_MatrixTimesScalar(%sum %plain, float 3.0)
  %second = getelementptr %sum, ptr %both, i32 1
  store %sum %first, ptr %both
  store %sum %triple, ptr %second
  %chosen = getelementptr %sum, ptr %both, i32 %which
  call spir_func void @square(ptr %chosen)
  %x = load %sum, ptr %both
  %y = load %sum, ptr %second
  %total = call %sum @__spirv_FAdd(%sum %x, %sum %y)
  %rounded = call %narrow @__spirv_FConvert(%sum %total)
  call void @__spirv_CooperativeMatrixStoreKHR_narrow(ptr addrspace(1) %out, %narrow %rounded, i32 0, i32 TILE)
  ret void
}
