; `opt` runs the pass alone on marked IR from any front end: a region becomes a
; call to the runtime, a kernel whose loop is shared, and a twin that also tells
; where it writes.
; RUN: opt -load-pass-plugin=%lib/acctwin-passes.so -passes=acctwin -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=__acctwin_mark_ < %t.ll

; CHECK: \22directive\22:\22parallel\22
; CHECK-LABEL: define void @fill(
; CHECK-NOT: store i32
; CHECK: call {{.*}}@__acctwin_begin(
; CHECK-LABEL: define internal void @fill.line7{{.*}}device(
; CHECK: @__acctwin_gang_index(
; CHECK-LABEL: define internal void @fill.line7{{.*}}twin(
; CHECK: @__acctwin_twin_cards(
; CHECK: @__acctwin_gang_index(
; CHECK: store i32 42
; CHECK: ret void

target triple = "x86_64-pc-linux-gnu"

@unit = private constant [83 x i8] c"{\22directive\22:\22unit\22,\22file\22:\22fill.x\22,\22line\22:7,\22function\22:\22fill\22,\22compare\22:\22values\22}\00"
@parallel = private constant [68 x i8] c"{\22directive\22:\22parallel\22,\22file\22:\22fill.x\22,\22line\22:7,\22function\22:\22fill\22}\00"
@use = private constant [97 x i8] c"{\22clause\22:\22use\22,\22name\22:\22a\22,\22category\22:\22aggregate\22,\22type\22:\22i32\22,\22size\22:4,\22dims\22:\22a\22,\22whole\22:true}\00"
@loop = private constant [96 x i8] c"{\22directive\22:\22loop\22,\22file\22:\22fill.x\22,\22line\22:7,\22function\22:\22fill\22,\22directed\22:true,\22combined\22:true}\00"
@range = private constant [64 x i8] c"{\22clause\22:\22range\22,\22name\22:\22i\22,\22test\22:\22<\22,\22size\22:8,\22signed\22:true}\00"

define void @start() {
  %token = alloca i64
  call void @__acctwin_mark_begin(ptr %token, ptr @unit)
  call void @__acctwin_mark_body(ptr %token)
  call void @__acctwin_mark_end(ptr %token)
  ret void
}

define void @fill(ptr %a) {
  %region = alloca i64
  %nest = alloca i64
  %i = alloca i64
  call void @__acctwin_mark_begin(ptr %region, ptr @parallel)
  call void (ptr, ptr, ...) @__acctwin_mark_clause(ptr %region, ptr @use, ptr %a, i64 0, i64 100, i64 4)
  call void @__acctwin_mark_body(ptr %region)
  call void @__acctwin_mark_begin(ptr %nest, ptr @loop)
  call void (ptr, ptr, ...) @__acctwin_mark_clause(ptr %nest, ptr @range, i64 0, i64 100, i64 1)
  call void @__acctwin_mark_body(ptr %nest)
  store i64 0, ptr %i
  br label %test
test:
  %tested = load i64, ptr %i
  %below = icmp slt i64 %tested, 100
  %runs = call i1 @__acctwin_mark_test(ptr %nest, i64 0, ptr %i, i1 %below)
  br i1 %runs, label %body, label %done
body:
  %index = load i64, ptr %i
  %element = getelementptr i32, ptr %a, i64 %index
  store i32 42, ptr %element
  %next = add i64 %index, 1
  store i64 %next, ptr %i
  br label %test
done:
  call void @__acctwin_mark_end(ptr %nest)
  call void @__acctwin_mark_end(ptr %region)
  ret void
}

declare void @__acctwin_mark_begin(ptr, ptr)
declare void @__acctwin_mark_clause(ptr, ptr, ...)
declare void @__acctwin_mark_body(ptr)
declare void @__acctwin_mark_end(ptr)
declare i1 @__acctwin_mark_test(ptr, i64, ptr, i1)
