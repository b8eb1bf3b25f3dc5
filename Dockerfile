# gpunb with JupyterLab, for amd64 and arm64. docs/install.md says how to build and run it.
FROM mambaorg/micromamba:2 AS micromamba

FROM golang:1.26-bookworm
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN useradd --create-home student
USER student
ENV HOME=/home/student
ENV GOPATH=$HOME/go PATH=$HOME/.local/share/gpunb/bin:$PATH
WORKDIR $HOME

# The source is mounted and not copied, so that no layer holds a checkout's tests and solutions.
# The doctor fails the build if NVRTC could not be fetched. Go's caches stay, since they make the first cell quick.
RUN --mount=type=bind,target=/source make -C /source install && gpunb doctor && micromamba clean --all --yes

# A published port does not reach the container's loopback. The server still demands its token.
EXPOSE 8888
CMD ["gpunb", "lab", "-ip", "0.0.0.0"]
