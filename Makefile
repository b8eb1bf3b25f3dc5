# Each target sets up what it needs. Only "lab" and "install" write outside build/, apart from the caches of Go, conda and gpunb.

# What "make test" hands to go test: make test TEST='-run Sort ./gpunb'
TEST = ./...

# The tests have an installation of their own, which supplies Jupyter and NVRTC where the machine has none.
TEST_ENV = export GPUNB_HOME="$$PWD/build/home" JUPYTER_DATA_DIR="$$PWD/build/jupyter"
GO_TEST = $(TEST_ENV); PATH="$$GPUNB_HOME/jupyter/bin:$$PATH" go test

# Cells are built without cgo and without debugging information, so doing the same shares their build cache.
export CGO_ENABLED ?= 0
AS_A_CELL = -buildvcs=false -gcflags=all=-dwarf=false

# What the archive is named after: the last tag, or else the commit.
VERSION = $(shell git describe --tags --always)

.PHONY: lab install dist test test-release test-home lint race build/gpunb

lab: build/gpunb
	build/gpunb lab

# It writes nothing here, so the source may be read-only.
install:
	go run $(AS_A_CELL) ./install/gpunb install

# A class installs the archive, so it holds no tests: the exercises' solutions are among them.
dist:
	@test -e .git || { echo "make dist needs a git checkout" >&2; exit 1; }
	@test -z "$$(git status --porcelain)" || echo "Notice: the archive holds the last commit, without your changes since."
	@mkdir -p build
	@git archive --prefix='gpunb-$(VERSION)/' --output='build/gpunb-$(VERSION).tar.gz' HEAD -- \
		':!*_test.go' ':!*/testdata/*' ':!release' ':!.ci'
	@echo 'build/gpunb-$(VERSION).tar.gz'

test: test-home
	$(GO_TEST) -timeout 20m $(TEST)
ifeq ($(TEST),./...)
	$(GO_TEST) -C release -count 1 -timeout 20m ./...
endif

test-release: test-home
	$(GO_TEST) -C release -count 1 -timeout 20m $(TEST)

# The doctor fails where there is no NVRTC, without which the compiler's tests would skip.
test-home: build/gpunb
	$(TEST_ENV); build/gpunb install -lessons build/lessons && build/gpunb doctor

lint:
	bash .ci/lint

race:
	go run ./internal/race

build/gpunb:
	go build $(AS_A_CELL) -o $@ ./install/gpunb
