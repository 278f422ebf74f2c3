! Autoconf links C to Fortran with each word of the output of -v that starts with -l or -L.
! RUN: echo end | %acctwin-fortran -v -x f95 - -o %t 2>&1 | tr ' ' '\n' | grep '^-[lL]' > %t.libraries
! RUN: %acctwin-fortran -c %s -o %t.o && clang %t.o @%t.libraries -o %t && %t | FileCheck %s
! CHECK: linked
!
! Libtool builds no shared library with a compiler that it cannot place.
! RUN: %acctwin-fortran -V | sed -n 1,5p | grep 'Portland Group'
integer function main() bind(c)
  print *, 'linked'
  flush (6)
  main = 0
end
