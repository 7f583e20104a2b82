; RUN: %pass=looped-arrays | FileCheck %s --implicit-check-not=select
; Only a loop around another writes to an array, and only to one that it indexes.

target triple = "spir"

declare ptr @clast.element.0.0.0.p0.p0.i32(ptr, i32)
declare spir_func i1 @again()

; The caller's loop must reach this array, so it is no longer the function's own.
; CHECK: @table = {{.*}}[8 x i32]
; CHECK-LABEL: @fill(
; CHECK-NOT: alloca [8 x i32]
define internal spir_func void @fill(i32 %index) {
entry:
  %table = alloca [8 x i32]
  br label %loop
loop:
  %cell = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %table, i32 %index)
  store i32 1, ptr %cell
  %more = call spir_func i1 @again()
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @outer(
; CHECK: [[ALWAYS:%.+]] = icmp ne i32 %{{.+}}, -1
; CHECK-NEXT: [[FIRST:%.+]] = call ptr @clast.element{{.*}}(ptr @table, i32 0)
; CHECK-NEXT: [[OLD:%.+]] = load i32, ptr [[FIRST]]
; CHECK-NEXT: [[SAME:%.+]] = select i1 [[ALWAYS]], i32 [[OLD]], i32 0
; CHECK-NEXT: store i32 [[SAME]], ptr [[FIRST]]
; CHECK-NEXT: br label
define spir_kernel void @outer(i32 %index) {
entry:
  %before = alloca [8 x i32]
  %fixed = alloca [8 x i32]
  %early = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %before, i32 %index)
  store i32 2, ptr %early
  br label %loop
loop:
  %third = call ptr @clast.element.0.0.0.p0.p0.i32(ptr %fixed, i32 2)
  store i32 3, ptr %third
  call spir_func void @fill(i32 %index)
  %more = call spir_func i1 @again()
  br i1 %more, label %loop, label %end
end:
  ret void
}

; A driver could drop a write that had the same test as an earlier one, or as a loop's added exit.
; CHECK-LABEL: @another(
; CHECK: icmp ne i32 %{{.+}}, -2
; CHECK: select
define spir_kernel void @another(i32 %index) {
entry:
  br label %loop
loop:
  call spir_func void @fill(i32 %index)
  %more = call spir_func i1 @again()
  br i1 %more, label %loop, label %end
end:
  ret void
}
