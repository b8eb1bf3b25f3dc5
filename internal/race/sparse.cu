// cuSPARSE's product of a square float matrix and a vector, behind C functions that the race loads.
// Each returns 0, a cusparseStatus_t, or a CUDA error code plus 1000.
#include <cusparse.h>

#define TRY(call)                                 \
  do {                                            \
    if (const int status = (call)) return status; \
  } while (false)

namespace {

const float kOne = 1, kZero = 0;

int fromCUDA(cudaError_t error) { return error ? 1000 + error : 0; }

}  // namespace

// Each algorithm has descriptors of its own, since a matrix remembers only the latest preprocessing.
struct Product {
  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t x, y;
  cusparseSpMVAlg_t algorithm;
  void* buffer;

  // cuSPARSE's three steps differ only in their last argument.
  template <class Step, class Last>
  cusparseStatus_t run(Step step, Last last) const {
    return step(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, matrix, x, &kZero, y, CUDA_R_32F, algorithm, last);
  }
};

extern "C" {

// Writes the major and the minor version.
int version(int* numbers) {
  TRY(cusparseGetProperty(MAJOR_VERSION, &numbers[0]));
  return cusparseGetProperty(MINOR_VERSION, &numbers[1]);
}

// Does all that can be done once for a matrix. The algorithm is 1 or 2.
int prepare(Product** product, int algorithm, int rows, int nonzeros, int* rowStarts, int* columns, float* values,
            float* x, float* y, cudaStream_t stream) {
  Product* p = *product = new Product();
  p->algorithm = algorithm == 1 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
  TRY(cusparseCreate(&p->handle));
  TRY(cusparseSetStream(p->handle, stream));
  TRY(cusparseCreateCsr(&p->matrix, rows, rows, nonzeros, rowStarts, columns, values, CUSPARSE_INDEX_32I,
                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  TRY(cusparseCreateDnVec(&p->x, rows, x, CUDA_R_32F));
  TRY(cusparseCreateDnVec(&p->y, rows, y, CUDA_R_32F));
  size_t bytes = 0;
  TRY(p->run(cusparseSpMV_bufferSize, &bytes));
  TRY(fromCUDA(cudaMalloc(&p->buffer, bytes + 1)));
  const cusparseStatus_t preprocessed = p->run(cusparseSpMV_preprocess, p->buffer);
  if (preprocessed != CUSPARSE_STATUS_NOT_SUPPORTED) TRY(preprocessed);
  return fromCUDA(cudaStreamSynchronize(stream));
}

int multiply(Product** product) { return (*product)->run(cusparseSpMV, (*product)->buffer); }

int release(Product** product) {
  Product* p = *product;
  TRY(cusparseDestroyDnVec(p->x));
  TRY(cusparseDestroyDnVec(p->y));
  TRY(cusparseDestroySpMat(p->matrix));
  TRY(cusparseDestroy(p->handle));
  TRY(fromCUDA(cudaFree(p->buffer)));
  delete p;
  return 0;
}
}
