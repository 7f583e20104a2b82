; RUN: %pass=insert-checks --check=bounds | FileCheck %s --check-prefix=MARKED
; RUN: %pass=insert-checks,guard-accesses --check=bounds | FileCheck %s --check-prefix=GUARDED
; RUN: %pass=builtins,insert-checks,frame-kernels --check=barriers | FileCheck %s --check-prefix=FRAMED
; RUN: %pass=insert-checks,guard-accesses,frame-kernels | not grep clast.check

target triple = "spir"

; MARKED-LABEL: @buffer(
; MARKED: call void @clast.check.{{.*}}(i32 {{[0-9]+}}, ptr addrspace(1) %at, i32 4, i32 4)
; MARKED-NEXT: store i32 1, ptr addrspace(1) %at
; GUARDED-LABEL: @buffer(
; GUARDED: [[FITS:%[0-9]+]] = icmp ult
; GUARDED: br i1 [[FITS]], label %[[TAKEN:[0-9]+]]
; GUARDED: [[TAKEN]]:
; GUARDED-NEXT: store i32 1, ptr addrspace(1) %at
define spir_kernel void @buffer(ptr addrspace(1) %out, i32 %i) {
  %at = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; MARKED-LABEL: @variable(
; MARKED: store i32 1, ptr %inside
; MARKED: br i1 false, label %[[NEVER:[0-9]+]]
; MARKED: [[NEVER]]:
; MARKED-NEXT: store i32 2, ptr %past
define spir_kernel void @variable() {
  %pair = alloca [2 x i32]
  %inside = getelementptr i32, ptr %pair, i32 1
  store i32 1, ptr %inside
  %past = getelementptr i32, ptr %pair, i32 2
  store i32 2, ptr %past
  ret void
}

; FRAMED-LABEL: @barriers(
; FRAMED: switch i32
; FRAMED: call void @clast.op.224.
; FRAMED-NOT: call void @clast.op.224.
define spir_kernel void @barriers(i32 %n) {
  call spir_func void @_Z7barrierj(i32 1)
  %again = icmp eq i32 %n, 0
  br i1 %again, label %second, label %end
second:
  call spir_func void @_Z7barrierj(i32 1)
  br label %end
end:
  ret void
}

declare spir_func void @_Z7barrierj(i32)
