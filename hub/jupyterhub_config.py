"""JupyterHub for a class on one machine, with a shared installation of gpunb. docs/teaching.md has the steps."""

import os
import sys

c = get_config()  # noqa: F821

# The folder that was given to "gpunb install --prefix".
gpunb = os.environ.get("GPUNB_HOME", "/opt/gpunb")
programs = os.path.dirname(sys.executable)

# Students reach this address through ssh, or through a web server on this machine that adds HTTPS.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:8081"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:8001"
c.Spawner.ip = "127.0.0.1"

# Each student signs in with an account on this machine, and their server runs as that user.
c.PAMAuthenticator.allowed_groups = {"gpunb"}

c.Spawner.environment = {
    "GPUNB_HOME": gpunb,
    "GPUNB_MEMORY_CAP": os.environ.get("GPUNB_MEMORY_CAP", "2GiB"),
    "JUPYTER_PATH": os.path.join(gpunb, "data"),
    "PATH": os.pathsep.join([os.path.join(gpunb, "bin"), programs, "/usr/local/bin", "/usr/bin", "/bin"]),
}

# A student's files are private from the start, and "gpunb install" hands them the lessons that they lack.
# The runtime folder has a short path because the kernels' sockets are in it.
start = 'umask 077; gpunb install; JUPYTER_RUNTIME_DIR="$HOME/.jupyter/run" exec jupyterhub-singleuser "$@"'
c.Spawner.cmd = ["/bin/sh", "-c", start, "sh"]
c.Spawner.args = [
    # Over TCP, any user of the machine could listen to a kernel's output.
    "--KernelManager.transport=ipc",
    "--MappingKernelManager.default_kernel_name=gpunb",
    # A forgotten notebook would hold its kept arrays and its place on a GPU.
    "--MappingKernelManager.cull_idle_timeout=7200",
]
c.Spawner.default_url = "/lab/tree/gpunb-lessons/00_tour.ipynb"

# A whole class signs in at once.
c.Spawner.http_timeout = 300
