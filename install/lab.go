package install

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"
)

const (
	loopback    = "127.0.0.1"
	jupyterPort = 8888
	firstLesson = "00_tour.ipynb"
)

// serveLab installs what is missing or out of date, and serves JupyterLab on the lessons until ctx ends.
// The server listens on ip and demands a token. lessons is as for installAll.
func serveLab(ctx context.Context, out io.Writer, lessons string, ip netip.Addr) error {
	if !ip.IsValid() { // Jupyter would take an empty address for all of them
		return usageError{errors.New("-ip needs an address")}
	}
	in, err := ensure(ctx, out, plan{jupyter: jupyterLab, forUser: true, lessons: lessons})
	if err != nil {
		return err
	}
	port, err := freePort(ip.String())
	if err != nil {
		return err
	}
	page := url.URL{
		Scheme:   "http",
		Host:     net.JoinHostPort(hostToVisit(ip), port),
		Path:     "/lab/tree/" + firstLesson,
		RawQuery: "token=" + rand.Text(),
	}
	config, err := writeTokenConfig(page.Query().Get("token"))
	if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(config))

	server := in.jupyter(ctx, in.jupyterPath, "--config="+config, "--allow-root",
		"--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR",
		"--ServerApp.ip="+ip.String(), "--ServerApp.port="+port, "--ServerApp.port_retries=0", "--ServerApp.base_url=/",
		"--ServerApp.root_dir="+in.manifest.LessonsDir, "--LabApp.default_url="+page.Path,
		"--MappingKernelManager.default_kernel_name="+plainKernel.name)
	server.Dir = in.manifest.LessonsDir
	server.Stdout, server.Stderr = out, out
	if err := server.Start(); err != nil {
		return err
	}

	serving, stopped := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() {
		if awaitListener(serving, page.Host) {
			in.say("JupyterLab is serving %s. Ctrl-C stops it. If no browser opens, go to\n\n  %s\n",
				in.manifest.LessonsDir, page.String())
			in.provideGopls(serving)
		}
	})
	err = server.Wait()
	stopped()
	background.Wait()
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab stopped: %w; \"gpunb doctor\" may say why", err)
	}
	return nil
}

// hostToVisit returns where a browser finds a server that listens on ip.
func hostToVisit(ip netip.Addr) string {
	switch ip {
	case netip.IPv4Unspecified():
		return loopback
	case netip.IPv6Unspecified():
		return netip.IPv6Loopback().String()
	}
	return ip.String()
}

// freePort prefers Jupyter's usual port, which is the one that people forward over ssh.
func freePort(ip string) (string, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(jupyterPort)))
	if err != nil {
		if listener, err = net.Listen("tcp", net.JoinHostPort(ip, "0")); err != nil {
			return "", err
		}
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// writeTokenConfig puts the token in a file, in a new private folder. Other users could read
// it on a command line, and the user's Jupyter configuration would override it in the environment.
func writeTokenConfig(token string) (string, error) {
	dir, err := os.MkdirTemp("", "gpunb-lab")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "config.json")
	return path, writeJSON(path, map[string]map[string]string{"IdentityProvider": {"token": token}})
}

// awaitListener reports whether address accepted a connection before ctx ended.
func awaitListener(ctx context.Context, address string) bool {
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			_ = conn.Close()
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(50 * time.Millisecond):
		}
	}
}
