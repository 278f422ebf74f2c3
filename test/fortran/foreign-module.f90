! Another compiler's module file draws one message, which names the cause.
! RUN: rm -rf %t && mkdir %t && echo "GFORTRAN module" | gzip > %t/theirs.mod
! RUN: not %acctwin-fortran -I %t -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error
! CHECK: error: {{.*}}.f90:[[#@LINE+1]]: '{{.*}}theirs.mod' was made by another compiler
use theirs
end
