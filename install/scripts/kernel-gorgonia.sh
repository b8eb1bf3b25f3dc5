#!/bin/sh
# Starts the kernel whose cells can import gorgonia.org/cu and gpunb's package gorgonia.
export CGO_ENABLED=1
export CGO_CPPFLAGS={{quote .Cgo.Include}}" ${CGO_CPPFLAGS-}"
export CGO_LDFLAGS={{quote .Cgo.Link}}" ${CGO_LDFLAGS-}"
go={{quote .Go}}
GOFLAGS="$("$go" env GOFLAGS) -tags=gorgonia"
export GOFLAGS
export GPUNB_CELL_MODULE={{quote .Gorgonia}}
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$GPUNB_CELL_MODULE/driver"
exec {{quote .Kernel}} "$1"
