; RUN: %pass=unpack-arguments | FileCheck %s
; A value argument is read from its words.

target triple = "spir"

; CHECK: [[WORD:%.+]] = call i32 @clast.word{{.*}}(i32 1, i32 0)
; CHECK: [[GAIN:%.+]] = bitcast i32 [[WORD]] to float
; CHECK: store float [[GAIN]], ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out, float %gain) {
  store float %gain, ptr addrspace(1) %out
  ret void
}
