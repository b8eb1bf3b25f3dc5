// Package include holds the headers that stand in for the C++ library and the CUDA toolkit in a user's source.
package include

import "embed"

// Files holds each header under the name that #include uses.
//
//go:embed *.h gpunb cooperative_groups limits type_traits
var Files embed.FS
