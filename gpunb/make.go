package gpunb

import "github.com/gpunb/gpunb/internal/device"

// Upload returns an array with the elements of xs. It takes [Into] and [On], and treats xs as [Array.CopyFrom] does.
func Upload[T any](xs []T, options ...Option) *Array[T] {
	return wrap[T](upload((*T)(nil), len(xs), bytesOf(xs), options))
}

// Zeros returns an array of n zero values. It takes [Into] and [On].
func Zeros[T any](n int, options ...Option) *Array[T] {
	return wrap[T](zeros((*T)(nil), n, options))
}

// Full returns an array of n copies of v. It takes [Into] and [On].
func Full[T any](n int, v T, options ...Option) *Array[T] {
	return wrap[T](full((*T)(nil), n, bytesOf([]T{v}), options))
}

// Iota returns the array 0, 1, ..., n-1. Each is converted to T as in Go, so small integer types wrap around.
// It takes [Into] and [On].
func Iota[T Number](n int, options ...Option) *Array[T] {
	return wrap[T](countUp((*T)(nil), n, options))
}

// generate makes an array from no input.
func generate(op string, t typeTag, n int, options []Option, fill func(c *device.Call, out *view)) *view {
	p, elem := newPlan(op, intoOption|onOption, options), elementOf(op, t)
	p.output(elem, n, apartFromInputs)
	return p.produce(elem, []int{n}, fill)
}

func upload(t typeTag, n int, src []byte, options []Option) *view {
	return generate("Upload", t, n, options, func(c *device.Call, out *view) { c.Upload(out.memory(), src) })
}

func zeros(t typeTag, n int, options []Option) *view {
	return generate("Zeros", t, n, options, func(c *device.Call, out *view) { c.Zero(out.memory()) })
}

// full uploads a few copies and then doubles them, which serves elements of any size with no kernel.
func full(t typeTag, n int, value []byte, options []Option) *view {
	return generate("Full", t, n, options, func(c *device.Call, out *view) {
		const uploaded = 32 << 10
		all := out.memory()
		for len(value) < min(all.Size, uploaded) {
			value = append(value, value...)
		}
		done := min(len(value), all.Size)
		c.Put(all.Slice(0, done), value[:done])
		for ; done < all.Size; done *= 2 {
			size := min(done, all.Size-done)
			c.Copy(all.Slice(done, size), all.Slice(0, size))
		}
	})
}

func countUp(t typeTag, n int, options []Option) *view {
	return generate("Iota", t, n, options, func(c *device.Call, out *view) {
		out.device().primitives.Iota(c, out.array())
	})
}
