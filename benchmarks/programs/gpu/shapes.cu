// The shapes of shapes.h, in plain CUDA: the yardstick for shapes.c.
#include "shapes.h"

constexpr int LANES = 256, WARP = 32;

static void check(cudaError_t result) {
  if (result) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(result));
    exit(2);
  }
}

static void *send(void *host, size_t bytes) {
  void *sent = nullptr;
  check(cudaMalloc(&sent, bytes));
  check(cudaMemcpy(sent, host, bytes, cudaMemcpyHostToDevice));
  return sent;
}

static void fetch(void *host, void *sent, size_t bytes) {
  check(cudaMemcpy(host, sent, bytes, cudaMemcpyDeviceToHost));
}

static void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

static unsigned blocks_for(long count, int each = LANES) {
  return (count + each - 1) / each;
}

// Begins a kernel. LAUNCH runs it from a shape.
#define KERNEL(name) __global__ void name##_kernel(PARAMETERS, double *result)
#define LAUNCH(name, blocks, lanes, result)                                    \
  name##_kernel<<<blocks, lanes>>>(a, b, c, at, n, edge, side, result)

template <class Launch> static double reduce(Launch launch) {
  double value = 0;
  static double *result = (double *)send(&value, sizeof value);
  check(cudaMemsetAsync(result, 0, sizeof value));
  launch(result);
  fetch(&value, result, sizeof value);
  return value;
}

__device__ long own_index() {
  return (long)blockIdx.x * blockDim.x + threadIdx.x;
}

template <class Combine> __device__ double of_warp(double own, Combine combine) {
  for (int distance = WARP / 2; distance; distance /= 2)
    own = combine(own, __shfl_down_sync(~0U, own, distance));
  return own;
}

/// Only the first thread gets the result.
template <class Combine>
__device__ double of_block(double own, Combine combine) {
  __shared__ double warps[LANES / WARP];
  own = of_warp(own, combine);
  if (threadIdx.x % WARP == 0)
    warps[threadIdx.x / WARP] = own;
  __syncthreads();
  for (int warp = 1; threadIdx.x == 0 && warp < LANES / WARP; warp++)
    own = combine(own, warps[warp]);
  return own;
}

struct Add {
  __device__ double operator()(double x, double y) const { return x + y; }
};

KERNEL(triad) {
  if (long i = own_index(); i < n)
    a[i] = b[i] + 3 * c[i];
}
SHAPE(triad) { return LAUNCH(triad, blocks_for(n), LANES, nullptr), 0; }

KERNEL(dot) {
  double sum = 0;
  for (long i = own_index(); i < n; i += (long)gridDim.x * LANES)
    sum += b[i] * c[i];
  sum = of_block(sum, Add());
  if (threadIdx.x == 0)
    atomicAdd(result, sum);
}
SHAPE(dot) {
  unsigned blocks = min(blocks_for(n), 4096U);
  return reduce([&](double *sum) { LAUNCH(dot, blocks, LANES, sum); });
}

KERNEL(stencil) {
  int x = 1 + own_index(), y = 1 + blockIdx.y * blockDim.y + threadIdx.y;
  long plane = edge * edge, p = (1 + blockIdx.z) * plane + y * edge + x;
  if (x < edge - 1 && y < edge - 1)
    a[p] = b[p - plane] + b[p - edge] + b[p - 1] + b[p] + b[p + 1] +
           b[p + edge] + b[p + plane];
}
SHAPE(stencil) {
  dim3 lanes(WARP, LANES / WARP);
  dim3 blocks(blocks_for(edge - 2, lanes.x), blocks_for(edge - 2, lanes.y),
              edge - 2);
  return LAUNCH(stencil, blocks, lanes, nullptr), 0;
}

KERNEL(jacobi) {
  double change = 0;
  for (int x = 1 + threadIdx.x; x < side - 1; x += LANES) {
    long p = (1L + blockIdx.x) * side + x;
    a[p] = (b[p - side] + b[p - 1] + b[p + 1] + b[p + side]) / 4;
    change = fmax(change, fabs(a[p] - b[p]));
  }
  change = of_block(change, [](double x, double y) { return fmax(x, y); });
  // Doubles that are not negative have the order of their bits.
  if (threadIdx.x == 0)
    atomicMax((long long *)result, __double_as_longlong(change));
}
SHAPE(jacobi) {
  return reduce([&](double *most) { LAUNCH(jacobi, side - 2, LANES, most); });
}

KERNEL(nest) {
  for (int x = 1 + threadIdx.x; x < side - 1; x += LANES) {
    long p = (1L + blockIdx.x) * side + x;
    a[p] = (c[p - side] + c[p - 1] + c[p + 1] + c[p + side]) / 4;
  }
}
SHAPE(nest) { return LAUNCH(nest, side - 2, LANES, nullptr), 0; }

KERNEL(sparse) {
  static_assert(ROW == WARP);
  if (long i = own_index(); i < n)
    if (double sum = of_warp(b[i] * c[at[i]], Add()); i % ROW == 0)
      a[i / ROW] = sum;
}
SHAPE(sparse) { return LAUNCH(sparse, blocks_for(n), LANES, nullptr), 0; }

KERNEL(matmul) {
  int order = 4 * edge, i = own_index(), y = i / order, x = i % order;
  if (y >= order)
    return;
  double sum = 0;
  for (int k = 0; k < order; k++)
    sum += b[y * order + k] * c[k * order + x];
  a[i] = sum;
}
SHAPE(matmul) {
  return LAUNCH(matmul, blocks_for(16 * edge * edge), LANES, nullptr), 0;
}

KERNEL(column) {
  long columns = n / DEPTH, i = own_index();
  if (i >= columns)
    return;
  double own[DEPTH];
  for (int k = 0; k < DEPTH; k++)
    own[k] = exp(-b[k * columns + i]) + (k ? own[k - 1] / 2 : 0);
  for (int k = 0; k < DEPTH; k++)
    a[k * columns + i] = own[DEPTH - 1 - k];
}
SHAPE(column) {
  return LAUNCH(column, blocks_for(n / DEPTH, 128), 128, nullptr), 0;
}

KERNEL(scatter) {
  if (long i = own_index(); i < n)
    atomicAdd(&a[at[i]], 1.);
}
SHAPE(scatter) { return LAUNCH(scatter, blocks_for(n), LANES, nullptr), 0; }

KERNEL(queued) { a[threadIdx.x] += 1; }
SHAPE(queued) { return LAUNCH(queued, 1, FEW, nullptr), 0; }
SHAPE(launch) { return queued(a, b, c, at, n, edge, side), finish(), 0; }

SHAPE(small_dot) { return dot(a, b, c, at, SOME, edge, side); }

SHAPE(update) {
  fetch(host_a, a, n * sizeof *a);
  check(cudaMemcpy(a, host_a, n * sizeof *a, cudaMemcpyHostToDevice));
  return 0;
}
