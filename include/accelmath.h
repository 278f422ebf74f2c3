/* NVIDIA's name for the header of the maths functions that regions may call.
 * Here they are the usual ones. */
#ifndef ACCTWIN_ACCELMATH_H
#define ACCTWIN_ACCELMATH_H

#ifdef __cplusplus
/* <math.h> would make C++'s overloads global, and programs that include this
 * header define some themselves, such as `int round(float)`. */
#include <cmath>
using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;
#else
#include <math.h>
#endif
#include <stdlib.h>

#endif /* ACCTWIN_ACCELMATH_H */
