//go:build !amd64

package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/primitive"
)

func calculateGroups(_, _, _ unsafe.Pointer, _, _ int, _ primitive.Operation) { panic("unreachable") }

func floatGroups(_, _ unsafe.Pointer, _, _ int, _ bool) { panic("unreachable") }

func truncateGroups(_, _ unsafe.Pointer, _, _, _ int, _, _ uint32) int { panic("unreachable") }
