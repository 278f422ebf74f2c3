// Stands in for cuRAND. Its numbers count up from the seed.
#include <stddef.h>
#include <stdint.h>

static uint64_t Next;

int curandCreateGeneratorHost(void **Made, int Type) {
  *Made = &Next;
  return Type != 100;
}

int curandSetPseudoRandomGeneratorSeed(uint64_t *State, uint64_t Seed) {
  *State = Seed;
  return 0;
}

int curandSetStream(const uint64_t *State, void *Stream) {
  return !State || Stream;
}

int curandGenerateUniformDouble(uint64_t *State, double *To, size_t Count) {
  for (size_t Index = 0; Index < Count; ++Index)
    To[Index] = (double)(*State)++;
  return 0;
}

int curandGenerateNormal(uint64_t *State, float *To, size_t Count, float Mean,
                         float Deviation) {
  for (size_t Index = 0; Index < Count; ++Index)
    To[Index] = Mean + (Deviation * (float)(*State)++);
  return 0;
}
