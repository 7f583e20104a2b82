; RUN: %pass=private-indices | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: %pass=private-indices --bound-private-indices=false | FileCheck %s --check-prefixes=CHECK,FEW
; An index with a negative term is always bounded, and any other unless the device is known.

target triple = "spir"

declare ptr @clast.element.0.0.0.p0.p0.i32(ptr, i32)

; CHECK: [[BOUND:%.+]] = call i32 @llvm.umin.i32(i32 %back, i32 7)
; CHECK-NEXT: @clast.element{{.*}}(ptr %array, i32 [[BOUND]])
; ALL: [[BOUND:%.+]] = call i32 @llvm.umin.i32(i32 %index, i32 7)
; ALL-NEXT: @clast.element{{.*}}(ptr %array, i32 [[BOUND]])
; FEW: @clast.element{{.*}}(ptr %array, i32 %index)
define spir_func i32 @swap(i32 %index) {
  %array = alloca [8 x i32]
  %back = sub i32 7, %index
  %to = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %array, i32 %back)
  store i32 1, ptr %to
  %from = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %array, i32 %index)
  %value = load i32, ptr %from
  ret i32 %value
}
