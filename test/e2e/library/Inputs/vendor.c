#include "vendor.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>

double total(const double *X, size_t Count, size_t Stride) {
  double Sum = 0;
  for (size_t I = 0; I < Count; ++I) Sum += X[I * Stride];
  return Sum;
}
double execute(const Plan *Made) { return total(Made->Data, Made->Count, 1); }
static double Result;
static void *work(void *Made) { Result = execute(Made); return NULL; }
double totalOnThread(const double *X, size_t Count) {
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, &(Plan){(double *)X, Count});
  pthread_join(Worker, NULL);
  return Result;
}
void fill(double *X, size_t Count, double Value) {
  for (size_t I = 0; I < Count; ++I) X[I] = Value;
}
void clear(void *X, size_t Bytes) { memset(X, 0, Bytes); }
void ramp(unsigned char *X, size_t Count) {
  for (size_t I = 0; I < Count; ++I) X[I] = I / 2;
}
void save(const char *Path, const double *X, size_t Count) {
  FILE *File = fopen(Path, "a");
  fwrite(X, sizeof *X, Count, File);
  fclose(File);
}
void load(const char *Path, double *X, size_t Count) {
  FILE *File = fopen(Path, "r");
  Result = fread(X, sizeof *X, Count, File);
  fclose(File);
}
void countAndClear(int *Shared, double *X, size_t Count) {
  ++*(volatile int *)Shared;
  fill(X, Count, 0);
}
