#!/bin/sh
# Starts GoNB for Jupyter, with this installation's tools first on PATH.
export GPUNB_HOME={{quote .Home}}
export PATH={{quote .Tools}}:"$PATH"
# Kept arrays last as long as this process, which becomes GoNB.
export GPUNB_KERNEL_PID=$$
# cgo doubles the time that a cell takes to link.
export CGO_ENABLED="${CGO_ENABLED:-0}"
# A cell's errors reach the notebook, so GoNB's log would only repeat them in the terminal.
set -- gonb -raw_error -logtostderr=false -log_file=/dev/null -stderrthreshold=FATAL -kernel "$1"
starter={{quote .Starter}}
[ -n "$starter" ] || exec "$@"

# The rest is for a shared installation. JupyterHub stops a server without stopping its kernels,
# and GoNB would go on holding its kept arrays.
if kill -0 "$PPID"; then
	while sleep 1 && kill -0 $$; do
		kill -0 "$PPID" || { kill $$ && break; }
	done &
fi </dev/null >/dev/null 2>&1
# This gives the kernel its user's build cache, and a GPU.
exec "$starter" kernel "$@"
