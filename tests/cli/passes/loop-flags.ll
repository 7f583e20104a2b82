; RUN: %pass=loop-flags | FileCheck %s --implicit-check-not='phi i1'
; A bool goes round a loop as an integer.

target triple = "spir"

declare spir_func i1 @step(i1)

; CHECK: [[NUMBER:%.+]] = phi i32
; CHECK: [[FLAG:%.+]] = icmp ne i32 [[NUMBER]], 0
; CHECK: @step(i1 [[FLAG]])
define spir_func void @loop(i1 %first, i1 %later) {
entry:
  br label %loop
loop:
  %flag = phi i1 [ %first, %entry ], [ %later, %loop ]
  %again = call spir_func i1 @step(i1 %flag)
  br i1 %again, label %loop, label %end
end:
  ret void
}
