; RUN: %pass=disguise-copies | FileCheck %s
; A value that is copied into an indexed private array is mixed with an unknown zero.

target triple = "spir"

declare ptr @clast.element.0.0.0.p0.p0.i32(ptr, i32)

; CHECK: [[HIDDEN:%.+]] = xor i32 {{.*}}%copy
; CHECK: store i32 [[HIDDEN]], ptr %to
; CHECK-NEXT: store i32 %x, ptr %to
define spir_func void @move(i32 %x) {
  %source = alloca [8 x i32]
  %array = alloca [8 x i32]
  %from = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %source, i32 0)
  %copy = load i32, ptr %from
  %to = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %array, i32 %copy)
  store i32 %copy, ptr %to
  store i32 %x, ptr %to
  ret void
}
