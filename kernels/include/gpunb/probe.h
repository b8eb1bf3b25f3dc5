// Describes types to the host. NVRTC reports the mangled name of any variable template's instance that it is
// asked for, so a description built as a type comes back in the name of gpunb_probe<description>.
#pragma once

namespace gpunb_types {

// In the order of Class in package compiler, which tells halves and vectors from other structs by name.
enum Class { kVoid, kBool, kChar, kSigned, kUnsigned, kFloat, kHalf, kVector, kStruct, kPointer };

template <class T, int kClass, int kSize, int kAlign, class Pointee = void>
struct Description;

template <class... Descriptions>
struct List;

template <unsigned long long kBytes>
struct Size;

template <class T, bool kIsEnum = __is_enum(T), bool kIsRecord = __is_class(T) || __is_union(T)>
struct Classify {
  enum { value = kStruct };  // a static constant would take device memory
};
template <class T>
struct Classify<T, true, false> : Classify<__underlying_type(T)> {};

#define GPUNB_CLASSIFY(T, result) \
  template <>                     \
  struct Classify<T> {            \
    enum { value = result };      \
  }
GPUNB_CLASSIFY(bool, kBool);
GPUNB_CLASSIFY(char, kChar);
GPUNB_CLASSIFY(signed char, kSigned);
GPUNB_CLASSIFY(short, kSigned);
GPUNB_CLASSIFY(int, kSigned);
GPUNB_CLASSIFY(long, kSigned);
GPUNB_CLASSIFY(long long, kSigned);
GPUNB_CLASSIFY(wchar_t, kSigned);
GPUNB_CLASSIFY(unsigned char, kUnsigned);
GPUNB_CLASSIFY(unsigned short, kUnsigned);
GPUNB_CLASSIFY(unsigned int, kUnsigned);
GPUNB_CLASSIFY(unsigned long, kUnsigned);
GPUNB_CLASSIFY(unsigned long long, kUnsigned);
GPUNB_CLASSIFY(char16_t, kUnsigned);
GPUNB_CLASSIFY(char32_t, kUnsigned);
GPUNB_CLASSIFY(float, kFloat);
GPUNB_CLASSIFY(double, kFloat);
#undef GPUNB_CLASSIFY

// The last overload takes what has no size: void, functions and incomplete types.
template <class T, class Bare>
__device__ Description<T, Classify<Bare>::value, sizeof(Bare), alignof(Bare)>* measure(char (*)[sizeof(Bare)]);
template <class T, class Bare>
__device__ Description<T, kVoid, 0, 0>* measure(...);

template <class T>
struct Pointee;
template <class T>
struct Pointee<T*> {
  using type = T;
};

// Describe<T>::type describes T, or its innermost element. Bare is T as its qualifiers are peeled off.
template <class T, class Bare = T>
struct Describe : Pointee<decltype(measure<T, Bare>(nullptr))> {};
template <class T, class Bare>
struct Describe<T, const Bare> : Describe<T, Bare> {};
template <class T, class Bare>
struct Describe<T, volatile Bare> : Describe<T, Bare> {};
template <class T, class Bare>
struct Describe<T, const volatile Bare> : Describe<T, Bare> {};
template <class T, class Target>
struct Describe<T, Target* __restrict__> : Describe<T, Target*> {};
template <class T, class Target>
struct Describe<T, Target&> : Describe<T, Target*> {};

template <class T>
struct Element : Describe<T> {};
template <class T, size_t kLength>
struct Element<T[kLength]> : Element<T> {};
template <class T>
struct Element<T[]> : Element<T> {};

template <class T, class Target>
struct Describe<T, Target*> {
  using type = Description<T, kPointer, sizeof(void*), alignof(void*), typename Element<Target>::type>;
};

template <class... Params>
__device__ List<typename Describe<Params>::type...>* parameters(void (*)(Params...));

}  // namespace gpunb_types

template <class Description>
__device__ char gpunb_probe;

template <class Function>
using gpunb_kernel = typename gpunb_types::Pointee<decltype(gpunb_types::parameters(Function()))>::type;

// It takes the variable's address, since decltype refuses the bare name of a __managed__ one.
template <class Address, class T = typename gpunb_types::Pointee<Address>::type>
using gpunb_variable = gpunb_types::List<typename gpunb_types::Element<T>::type, gpunb_types::Size<sizeof(T)>>;
