! The OpenACC routines, for code that includes a file and uses no module.
! acctwin-fortran reads the next line as `use openacc`.
      external openacc
