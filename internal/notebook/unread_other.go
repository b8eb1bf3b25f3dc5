//go:build !linux

package notebook

import "os"

// hasUnread reports false, because only Linux tells a pipe's writer how much is unread.
func hasUnread(*os.File) bool { return false }
