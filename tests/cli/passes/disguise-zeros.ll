; RUN: %pass=disguise-zeros | FileCheck %s
; RUN: %pass=disguise-zeros -cl-fast-relaxed-math | FileCheck %s --check-prefix=RELAXED
; A zero that a driver would fold is mixed with one that it cannot know.

target triple = "spir"

; CHECK-LABEL: @product(
; CHECK: [[ZERO:%.+]] = bitcast i32 {{%.+}} to float
; CHECK: fmul float %x, [[ZERO]]
; RELAXED: fmul float %x, 0.0
define spir_func float @product(float %x) {
  %result = fmul float %x, 0.0
  ret float %result
}

; Relaxed math does not allow this one's mistake, as an integer with these bits suffers it too.
; CHECK-LABEL: @choice(
; CHECK: select i1 %c, float -1.0{{.*}}, float %
; RELAXED: select i1 %c, float -1.0{{.*}}, float %
define spir_func float @choice(i1 %c) {
  %result = select i1 %c, float -1.0, float 0.0
  ret float %result
}
