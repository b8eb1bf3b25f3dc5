//go:build !gorgonia

package cuda

// Without the tag there is no other binding, and a call does not pay for asking.
const bindable = false
