package install_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

// startLab returns a running "gpunb lab", and the address that it tells the user.
func startLab(t *testing.T, site *notebooktest.Site, env ...string) (*running, *url.URL) {
	t.Helper()
	if _, err := exec.LookPath("jupyter-lab"); err != nil {
		t.Skip("jupyter-lab is not on PATH")
	}
	lab := start(t, with(site.Command(t.Context(), "lab"), append(env, "BROWSER=true")...))
	page, err := url.Parse(lab.await(t, `\n  (http://\S+)\n`))
	check(t, err)
	return lab, page
}

func get(t *testing.T, address string) (status int, body string) {
	t.Helper()
	response, err := http.Get(address)
	check(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(data)
}

func TestLabListensOnLoopbackAndDemandsItsToken(t *testing.T) {
	site := notebooktest.Shared(t)
	// The user's own configuration, which asks for another address and no token, must not win.
	config, runtime := t.TempDir(), t.TempDir()
	for _, name := range []string{"jupyter_config.json", "jupyter_server_config.json", "jupyter_lab_config.json"} {
		write(t, filepath.Join(config, name),
			`{"ServerApp": {"ip": "127.0.0.2", "token": ""}, "IdentityProvider": {"token": ""}}`)
	}
	lab, page := startLab(t, site, "JUPYTER_CONFIG_DIR="+config, "JUPYTER_RUNTIME_DIR="+runtime, "GOPROXY=off")
	omits(t, string(lab.printed), "Building", "Compiling", "Fetching")

	contents := "http://" + page.Host + "/api/contents"
	for _, query := range []string{"", "?token=", "?token=wrong"} {
		if status, _ := get(t, contents+query); status != http.StatusForbidden {
			t.Errorf("a request with %q got status %d, want 403", query, status)
		}
	}
	_, lessons := get(t, contents+"?"+page.RawQuery)
	mentions(t, lessons, filepath.Base(page.Path))
	_, kernels := get(t, "http://"+page.Host+"/api/kernelspecs?"+page.RawQuery)
	mentions(t, kernels, `"default": "gpunb"`, "Go (gpunb)")
	_, html := get(t, page.String())
	mentions(t, html, "<title>JupyterLab</title>")

	records, err := filepath.Glob(filepath.Join(runtime, "jpserver-*.json"))
	if err != nil || len(records) != 1 {
		t.Fatalf("the server's records are %v (%v)", records, err)
	}
	var server struct{ Hostname string }
	check(t, json.Unmarshal([]byte(read(t, records[0])), &server))
	if server.Hostname != "127.0.0.1" {
		t.Errorf("the server listens on %q", server.Hostname)
	}

	if status := lab.interrupt(t); status != 0 {
		t.Errorf("the status after Ctrl-C is %d, want 0", status)
	}
	if exists(records[0]) {
		t.Error("the server did not shut down")
	}
}
