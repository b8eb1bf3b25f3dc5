#!/bin/sh
# Stands in for go under GoNB, so that a notebook imports gpunb with no set-up and no network.
go={{quote .Go}}
prepared={{quote .CellModule}}
prepared=${GPUNB_CELL_MODULE:-$prepared}

[ . -ef "${GONB_TMP_DIR-}" ] || exec "$go" "$@"

# GoNB starts a module when the kernel starts, and again at each %reset.
if [ "$1 $2" = "mod init" ] && [ $# = 3 ]; then
	cat "$prepared/go.sum" >go.sum && cat "$prepared/go.mod" >go.mod || exit
	exec "$go" mod edit -module "$3"
fi

# A workspace is the user's own arrangement, and forbids -mod=mod.
[ -e go.work ] && exec "$go" "$@"

# GoNB runs a bare "go get" before each cell, which asks the network about modules that are already here.
# Building with -mod=mod fetches only what is missing. Debugging information, in any package, would only slow the link,
# and so would collecting garbage in tools that run for a moment. Later flags, from %goflags, override these.
case "$*" in
"get" | "get -t") exit 0 ;;
"build "* | "test -c "*)
	verb=$1
	shift
	[ -n "${GOGC-}${GOMEMLIMIT-}" ] || export GOGC=off GOMEMLIMIT=512MiB
	exec "$go" "$verb" -mod=mod -ldflags=-s -gcflags=all=-dwarf=false "$@"
	;;
esac
exec "$go" "$@"
