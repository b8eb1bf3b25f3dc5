// A libcuda.so.1 that only lists cards. FAKE_CUDA is its version, and FAKE_CARDS has two digits and a space for each
// card.
#include <stdlib.h>
#include <string.h>

// architecture returns that of the card with this ordinal among the visible ones, or 0.
static int architecture(int ordinal) {
  const char *cards = getenv("FAKE_CARDS"), *visible = getenv("CUDA_VISIBLE_DEVICES");
  if (visible) {
    if (2 * ordinal >= (int)strlen(visible)) return 0;
    ordinal = atoi(visible + 2 * ordinal);
  }
  return 3 * ordinal < (int)strlen(cards) ? atoi(cards + 3 * ordinal) : 0;
}

int cuDriverGetVersion(int* version) {
  *version = atoi(getenv("FAKE_CUDA"));
  return 0;
}

int cuDeviceGetCount(int* count) {
  for (*count = 0; architecture(*count) != 0;) ++*count;
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
  strncpy(name, "Fake card", size);
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  enum { major = 75, minor = 76 };
  *value = attribute == major ? architecture(device) / 10 : attribute == minor ? architecture(device) % 10 : 1;
  return 0;
}
