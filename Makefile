# Each target sets up what it needs. Only "lab" writes outside build/, apart from the caches of Go, conda and gpunb.

# What "make test" hands to go test: make test TEST='-run Sort ./gpunb'
TEST = ./...

# The tests have an installation of their own, which supplies Jupyter and NVRTC where the machine has none.
TEST_ENV = export GPUNB_HOME="$$PWD/build/home" JUPYTER_DATA_DIR="$$PWD/build/jupyter"

# Cells are built without cgo and without debugging information, so doing the same shares their build cache.
export CGO_ENABLED ?= 0

.PHONY: lab test lint race build/gpunb

lab: build/gpunb
	build/gpunb lab

# The doctor fails where there is no NVRTC, without which the compiler's tests would skip.
test: build/gpunb
	$(TEST_ENV); build/gpunb install -lessons build/lessons && build/gpunb doctor
	$(TEST_ENV); PATH="$$GPUNB_HOME/jupyter/bin:$$PATH" go test -timeout 20m $(TEST)

lint:
	bash .ci/lint

race:
	go run ./internal/race

build/gpunb:
	go build -buildvcs=false -gcflags=all=-dwarf=false -o $@ ./install/gpunb
