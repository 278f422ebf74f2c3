C Edits keep the sentinel, the letter case and the 72 columns.
C REQUIRES: fortran
C RUN: %{mend} %acctwin-fortran | FileCheck %s --strict-whitespace
C CHECK: +C$ACC& PRIVATE(WORK){{$}}
C CHECK: +C$ACC UPDATE SELF(PRESSURES(1:8)){{$}}
      PROGRAM COLUMN
      REAL HEIGHTS(8), PRESSURES(8), WORK(2)
      DO 10 I = 1, 8
         HEIGHTS(I) = I
   10 PRESSURES(I) = 0
C$ACC DATA COPYIN(PRESSURES)
C$ACC PARALLEL LOOP GANG VECTOR COPYIN(HEIGHTS) PRESENT(PRESSURES)
      DO 20 I = 1, 8
         WORK(1) = HEIGHTS(I)
         PRESSURES(I) = 2 *
     &      WORK(1)
   20 CONTINUE
      TOTAL = 0
      DO 30 I = 1, 8
         TOTAL = TOTAL + PRESSURES(I)
   30 CONTINUE
C$ACC END DATA
      PRINT *, TOTAL
      END
