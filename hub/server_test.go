package hub_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

// patience ends a wait that would hang. It is no measure of speed.
const patience = 8 * time.Minute

// server is a running JupyterHub.
type server struct{ address, log string }

// startHub runs the project's configuration, changed only in its ports and in the group that may sign in.
func startHub(t *testing.T, dir, prefix, group string) *server {
	t.Helper()
	config, err := filepath.Abs("jupyterhub_config.py")
	check(t, err)
	check(t, os.Mkdir(dir, 0o700))
	addresses := freeAddresses(t, 3)
	s := &server{address: addresses[0], log: filepath.Join(dir, "log")}
	log, err := os.Create(s.log)
	check(t, err)
	defer log.Close()
	hub := exec.CommandContext(t.Context(), filepath.Join(*jupyterHub, "bin", "jupyterhub"), "--config="+config,
		"--JupyterHub.bind_url=http://"+addresses[0], "--JupyterHub.hub_bind_url=http://"+addresses[1],
		"--ConfigurableHTTPProxy.api_url=http://"+addresses[2], "--PAMAuthenticator.allowed_groups="+group)
	hub.Dir, hub.Stdout, hub.Stderr = dir, log, log
	hub.Env = []string{"PATH=" + filepath.Join(*jupyterHub, "bin") + ":/usr/bin:/bin", "GPUNB_HOME=" + prefix, "GPUNB_MEMORY_CAP=256MiB"}
	hub.Cancel, hub.WaitDelay = func() error { return hub.Process.Signal(syscall.SIGTERM) }, time.Minute
	check(t, hub.Start())
	t.Cleanup(func() {
		_ = hub.Wait() // it stops the users' servers first
		if t.Failed() {
			text, _ := os.ReadFile(s.log)
			t.Logf("the end of the hub's log:\n%s", text[max(0, len(text)-8000):])
		}
	})
	await(t, "the hub", func() bool { return s.browser(t).send(t, "GET", "/hub/login", nil, nil) == http.StatusOK })
	return s
}

func freeAddresses(t *testing.T, n int) (addresses []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// browser has one person's cookies.
type browser struct {
	*server
	client *http.Client
}

func (s *server) browser(t *testing.T) *browser {
	jar, err := cookiejar.New(nil)
	check(t, err)
	return &browser{s, &http.Client{Jar: jar, Transport: &http.Transport{}, Timeout: patience}}
}

func (b *browser) cookies(path string) (all []*http.Cookie, xsrf string) {
	all = b.client.Jar.Cookies(&url.URL{Scheme: "http", Host: b.address, Path: path})
	for _, cookie := range all {
		if cookie.Name == "_xsrf" {
			return all, cookie.Value
		}
	}
	return all, ""
}

// send returns the status of a request, or 0 if there was no answer. It decodes the body into answer, unless that is nil.
func (b *browser) send(t *testing.T, method, path string, form url.Values, answer any) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+b.address+path, strings.NewReader(form.Encode()))
	check(t, err)
	if _, xsrf := b.cookies(path); xsrf != "" && (method == "POST" || strings.Contains(path, "/api/")) {
		request.Header.Set("X-XSRFToken", xsrf)
	}
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := b.client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	if answer != nil && response.StatusCode < http.StatusMultipleChoices {
		check(t, json.Unmarshal(body, answer))
	}
	return response.StatusCode
}

// signIn fills in the hub's form, which starts the user's server.
func (b *browser) signIn(t *testing.T, a account) int {
	t.Helper()
	b.send(t, "GET", "/hub/login", nil, nil)
	return b.send(t, "POST", "/hub/login", url.Values{"username": {a.name}, "password": {a.password}}, nil)
}

// kernel is a notebook's connection, as JupyterLab makes it.
type kernel struct{ socket *websocket.Conn }

func (b *browser) startKernel(t *testing.T, user string) *kernel {
	t.Helper()
	await(t, user+"'s server", func() bool {
		var me struct{ Server string }
		return b.send(t, "GET", "/hub/api/user", nil, &me) == http.StatusOK && me.Server != ""
	})
	b.send(t, "GET", "/user/"+user+"/lab", nil, nil)
	path := "/user/" + user + "/api/kernels"
	var started struct{ ID, Name string }
	if status := b.send(t, "POST", path, nil, &started); started.Name != "gpunb" {
		t.Fatalf("the default kernel is %q, with status %d", started.Name, status)
	}
	config, err := websocket.NewConfig("ws://"+b.address+path+"/"+started.ID+"/channels?session_id="+rand.Text(), "http://"+b.address)
	check(t, err)
	cookies, _ := b.cookies(path)
	request := http.Request{Header: config.Header}
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	socket, err := config.DialContext(t.Context())
	check(t, err)
	return &kernel{socket}
}

// run executes a cell, and returns all that it printed or showed as text, and whether it failed.
func (k *kernel) run(t *testing.T, code string) (text string, failed bool) {
	t.Helper()
	id := rand.Text()
	check(t, k.socket.SetDeadline(time.Now().Add(patience)))
	check(t, websocket.JSON.Send(k.socket, map[string]any{
		"channel": "shell", "parent_header": struct{}{}, "metadata": struct{}{},
		"header":  map[string]string{"msg_id": id, "msg_type": "execute_request", "session": id, "version": "5.3"},
		"content": map[string]any{"code": code, "silent": false, "store_history": true},
	}))
	for idle, replied := false, false; !idle || !replied; {
		var message struct {
			Header struct {
				Type string `json:"msg_type"`
			}
			Parent struct {
				ID string `json:"msg_id"`
			} `json:"parent_header"`
			Content struct {
				Text, Evalue, Status string
				State                string `json:"execution_state"`
				Data                 map[string]any
			}
		}
		check(t, websocket.JSON.Receive(k.socket, &message))
		if c := message.Content; message.Parent.ID == id {
			text += c.Text + c.Evalue
			if plain, shown := c.Data["text/plain"]; shown {
				text += fmt.Sprintln(plain)
			}
			idle, replied = idle || c.State == "idle", replied || message.Header.Type == "execute_reply"
			failed = failed || c.Status == "error"
		}
	}
	return text, failed
}

// must is run for a cell that has to succeed.
func (k *kernel) must(t *testing.T, code string) string {
	t.Helper()
	text, failed := k.run(t, code)
	if failed {
		t.Fatalf("this cell failed:\n%s\n\n%s", code, text)
	}
	return text
}
