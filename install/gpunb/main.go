// Gpunb installs the gpunb notebook kernel and runs notebooks with it. "gpunb help" lists its verbs.
package main

import (
	"os"

	"github.com/gpunb/gpunb/install"
)

func main() { os.Exit(install.Main(os.Args[1:])) }
