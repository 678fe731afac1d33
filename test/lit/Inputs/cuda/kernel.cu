__host__ __device__ int on_both(int n) { return n + 1; }

__global__ void on_device(int *out) { *out = on_both(1); }

// Without a GPU the launch fails, and the host code around it runs all the same.
extern "C" int launch(int *out) {
  on_device<<<1, 1>>>(out);
  return on_both(2);
}
