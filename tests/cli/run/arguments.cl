typedef float3 point;
typedef struct {
  char sign;
  float2 range;
} Settings;

kernel void shift(global point *points, point by, Settings settings) {
  points[get_global_id(0)] += settings.sign * by * settings.range.y;
}
// RUN: clast run %s --kernel shift points=iota:2 by=1,2,3 settings=char:-1,float2:0:0.5 | FileCheck %s --check-prefix=SHIFT
// SHIFT: points: float3[2] = (-0.5, 0, 0.5) (2.5, 3, 3.5)
// SHIFT-NEXT: shift: 2 work-items in groups of {{[0-9]+}} took {{[0-9.]+}} ms on

kernel void add(global const long *in, global const int *mask, global long *out, ulong amount) {
  size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[i] = in[i] + (mask && !mask[i] ? 0 : amount);
}
// DEFINE: %{add} = clast run %s --kernel=add
// RUN: %{add} in=-5,1 mask=null out=@in amount=0x7ffffffffffffff0 --repeat=3 | FileCheck %s --check-prefix=SHARED
// SHARED: in: long[2] = 9223372036854775787 9223372036854775793
// RUN: %{add} in=iota:1000 mask=ones:1000 out=zeros:1000 amount=1 | FileCheck %s --check-prefix=LONG
// LONG: out: long[1000] = 1 2 3 4 5 6 ... 995 996 997 998 999 1000
// RUN: %{add} in=fill:3x2:4 mask=1,0,0,0,0,1 out=zeros:3x2 amount=1 --print=out | FileCheck %s --check-prefix=ROWS
// ROWS: out: long[3x2] =
// ROWS-NEXT: 5 4 4
// ROWS-NEXT: 4 4 5

// RUN: not clast run %s 2>&1 | FileCheck %s --check-prefix=CHOOSE
// CHOOSE: choose a kernel with --kernel=NAME:
// CHOOSE-NEXT: kernel void shift(global point* points, point by, Settings settings)
// RUN: not %{add} in=1 out=1 2>&1 | FileCheck %s --check-prefixes=MISSING,SIGNATURE
// MISSING: error: no value for 'mask', 'amount'
// RUN: not %{add} in=1 msk=1 2>&1 | FileCheck %s --check-prefixes=TYPO,SIGNATURE
// TYPO: error: the kernel has no argument 'msk'; did you mean 'mask'?
// RUN: not %{add} in=1 mask=1 out=1 amount=-1 2>&1 | FileCheck %s --check-prefixes=TYPE,SIGNATURE
// TYPE: error: argument 'amount': '-1' is not a value of type ulong
// RUN: not %{add} in=1 mask=0.5 out=1 amount=1 2>&1 | FileCheck %s --check-prefixes=ITEM,SIGNATURE
// ITEM: error: argument 'mask': '0.5' is not a value of type int
// SIGNATURE-NEXT: kernel void add(global const long* in, global const int* mask, global long* out, ulong amount)
// RUN: not %{add} in=1 mask=1 out=1 amount=1 --save amount=a.npy 2>&1 | grep "'amount' is not an argument with a buffer"
// RUN: not %{add} in=zeros:99999x99999x9999 mask=1 out=1 amount=1 2>&1 | grep 'more than 16 GiB'
