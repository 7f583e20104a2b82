; RUN: %pass=loop-exits | FileCheck %s
; RUN: %pass=loop-exits --keep-loop-values=false | grep 'ret i32 %value'
; A value outlives a loop through a phi that has a second, unused way in.

target triple = "spir"

declare spir_func i32 @next()

; CHECK: [[KEPT:%.+]] = phi i32 {{.*}}[ 0, %{{.*}}
; CHECK: ret i32 [[KEPT]]
define spir_func i32 @search() {
entry:
  br label %loop
loop:
  %value = call spir_func i32 @next()
  %again = icmp ult i32 %value, 13
  br i1 %again, label %loop, label %end
end:
  ret i32 %value
}

; A loop that had no exit gets one.
; CHECK-LABEL: @serve(
; CHECK: br i1 %{{.+}}, label %{{.+}}, label %[[MERGE:.+]]
; CHECK: [[MERGE]]:
; CHECK-NEXT: unreachable
define spir_func void @serve() {
entry:
  br label %loop
loop:
  %value = call spir_func i32 @next()
  br label %loop
}
