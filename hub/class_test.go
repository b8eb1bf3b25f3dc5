package hub_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

var jupyterHub = flag.String("jupyterhub", "", "a conda environment with jupyterhub and jupyterlab that all users can read; needs root")

const students = 5

// account is a user who exists only during the test.
type account struct {
	name, password, home string
	id                   *syscall.Credential
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, printed)
	}
	return string(printed)
}

// newAccount makes a home that all can read, so that what stays private is so by gpunb's doing.
func newAccount(t *testing.T, root, name string, options ...string) account {
	t.Helper()
	a := account{name: name, password: rand.Text(), home: filepath.Join(root, name)}
	run(t, exec.Command("useradd", append(options, "--no-create-home", "--no-log-init", "--user-group", "--home-dir", a.home, name)...))
	t.Cleanup(func() {
		// userdel refuses while the user has a process, so this also checks that kernels and holders end with the hub.
		await(t, name+"'s processes to end", func() bool { return exec.Command("userdel", name).Run() == nil })
	})
	setPassword := exec.Command("chpasswd")
	setPassword.Stdin = strings.NewReader(name + ":" + a.password)
	run(t, setPassword)
	made, err := user.Lookup(name)
	check(t, err)
	uid, _ := strconv.Atoi(made.Uid)
	gid, _ := strconv.Atoi(made.Gid)
	a.id = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	check(t, os.Mkdir(a.home, 0o755))
	check(t, os.Chown(a.home, uid, gid))
	return a
}

// command runs in a's home, with nothing in the environment that leads to gpunb, Go or Jupyter.
func (a account) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = a.home, []string{"HOME=" + a.home, "PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.id}
	return cmd
}

// installShared installs under a umask that would shut the users out.
func installShared(t *testing.T, prefix string) {
	install := exec.CommandContext(t.Context(), "sh", "-c", `umask 077; exec go run ./install/gpunb install --prefix "$0"`, prefix)
	install.Dir = ".."
	install.Env = append(os.Environ(), "GOPROXY=off", "CGO_ENABLED=0", "PATH="+filepath.Join(*jupyterHub, "bin")+":"+os.Getenv("PATH"))
	t.Log(run(t, install))
}

// snapshot describes every file in dir.
func snapshot(t *testing.T, dir string) string {
	var all strings.Builder
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&all, path, info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return all.String()
}

type student struct {
	account
	*browser
	*kernel
	cellFolder string
}

func TestFiveUsersThroughJupyterHub(t *testing.T) {
	switch {
	case *jupyterHub == "":
		t.Skip("this makes and removes accounts; ask for it with -jupyterhub DIR, as root")
	case os.Geteuid() != 0:
		t.Skip("only root can make accounts and start their servers")
	}
	root, err := os.MkdirTemp("", "class") //nolint:usetesting // no other user could enter t.TempDir
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(root)) })
	check(t, os.Chmod(root, 0o755))
	prefix := filepath.Join(root, "shared gpunb")
	installShared(t, prefix)
	installed := snapshot(t, prefix)

	group := "gpunb-" + strings.ToLower(rand.Text()[:6])
	run(t, exec.Command("groupadd", group))
	t.Cleanup(func() { run(t, exec.Command("groupdel", group)) })
	outsider := newAccount(t, root, group+"-x")
	class := make([]student, students)
	for i := range class {
		class[i].account = newAccount(t, root, fmt.Sprint(group, "-", i), "--groups", group)
	}

	t.Run("a new user needs no hub", func(t *testing.T) { workAlone(t, outsider, filepath.Join(prefix, "bin", "gpunb")) })
	hub := startHub(t, filepath.Join(root, "hub"), prefix, group)
	if status := hub.browser(t).signIn(t, outsider); status != http.StatusForbidden {
		t.Errorf("a user outside the group got status %d", status)
	}
	together(t, "sign in", students, func(t *testing.T, i int) {
		s := &class[i]
		s.browser = hub.browser(t)
		if status := s.signIn(t, s.account); status != http.StatusOK {
			t.Fatalf("signing in gave status %d", status)
		}
		s.kernel = s.startKernel(t, s.name)
	})
	together(t, "the lab", students, func(t *testing.T, i int) { class[i].doLab(t, i) })
	together(t, "privacy", students, func(t *testing.T, i int) { class[i].lookAtOthers(t, i, class, prefix) })
	if snapshot(t, prefix) != installed {
		t.Error("the installation has changed")
	}
}

func workAlone(t *testing.T, a account, command string) {
	mentions(t, run(t, a.command(t, command, "install")), filepath.Join(a.home, "gpunb-lessons"))
	notebook := filepath.Join(a.home, "first.ipynb")
	notebooktest.Write(t, notebook, importLibrary+"%%\ngpunb.Show(gpunb.Sorted(gpunb.Upload([]int{3, 1, 2})))")
	check(t, os.Chown(notebook, int(a.id.Uid), int(a.id.Gid)))
	start := time.Now()
	run(t, a.command(t, command, "run", notebook))
	t.Logf("from no cache to a first cell, with the start of Jupyter: %.1f s", time.Since(start).Seconds())
	mentions(t, notebooktest.Saved(t, notebook)[0].Plain, "1  2  3")
	mentions(t, run(t, a.command(t, command, "doctor")), "compiles offline", "ok      Cache")
	printed, _ := a.command(t, command, "uninstall", "--prefix", filepath.Join(command, "..", "..")).CombinedOutput()
	mentions(t, string(printed), "only its owner")
}

func (s *student) doLab(t *testing.T, number int) {
	var shown strings.Builder
	for i, cell := range notebooktest.Saved(t, filepath.Join(s.home, "gpunb-lessons", "01_vecadd_lab.ipynb")) {
		start := time.Now()
		shown.WriteString(s.must(t, cell.Source))
		if i == 0 {
			t.Logf("the first cell took %.1f s, with %d users at once", time.Since(start).Seconds(), students)
		}
	}
	mentions(t, shown.String(), "1,024 elements equal", "102,400 elements equal", "3 kept arrays")
	if strings.Contains(shown.String(), "No NVRTC") {
		t.Error("the installation's NVRTC was not found")
	}
	s.cellFolder = s.must(t, fmt.Sprintf("%%%%\ngpunb.Keep(\"mine\", gpunb.Full(3, %d))\nfmt.Print(os.Getenv(\"GONB_TMP_DIR\"))", number))
	refusal, _ := s.run(t, "%%\ngpunb.Zeros[byte](256 << 20)")
	mentions(t, refusal, "memory cap of 256 MiB")
}

// lookAtOthers does from a cell what a curious student might, knowing where the others' things are.
func (s *student) lookAtOthers(t *testing.T, number int, class []student, prefix string) {
	var cell strings.Builder
	var want []string
	cell.WriteString("%%\nfmt.Println(\"user\", os.Getuid())\n")
	want = append(want, fmt.Sprintln("user", s.id.Uid))
	for i, other := range class {
		read, kept := "permission denied", "belongs to another user"
		if i == number {
			read, kept = "<nil>", fmt.Sprint([]int{i, i, i})
		}
		for _, folder := range []string{
			other.cellFolder, other.home + "/.cache/gpunb", other.home + "/.cache/gpunb/go",
			other.home + "/gpunb-lessons", other.home + "/.jupyter/run",
		} {
			if entries, err := os.ReadDir(folder); len(entries) == 0 {
				t.Errorf("%s is not in use (%v)", folder, err)
			}
			fmt.Fprintf(&cell, "{ _, err := os.ReadDir(%q); fmt.Println(%[1]q, errors.Unwrap(err)) }\n", folder)
			want = append(want, folder+" "+read)
		}
		fmt.Fprintf(&cell, "os.Setenv(\"GONB_TMP_DIR\", %q)\n", other.cellFolder)
		fmt.Fprintf(&cell, "if err := gpunb.Try(func() { fmt.Println(%d, gpunb.Kept[int](\"mine\")) }); err != nil {\n"+
			"fmt.Println(%[1]d, regexp.MustCompile(\"belongs to another user\").FindString(err.Error())) }\n", i)
		want = append(want, fmt.Sprintln(i, kept))

		status := s.send(t, "GET", "/user/"+other.name+"/api/contents/gpunb-lessons", nil, nil)
		if (status == http.StatusOK) != (i == number) || status == 0 {
			t.Errorf("asking for the lessons of user %d gave status %d", i, status)
		}
	}
	mentions(t, s.must(t, cell.String()), want...)
	// Whoever could read a lock could take it.
	if wrong := run(t, s.command(t, "find", prefix, "-writable", "-o", "!", "-readable", "!", "-name", "*lock")); wrong != "" {
		t.Errorf("in the installation, a student can write or cannot read:\n%s", wrong)
	}
	if sockets, _ := filepath.Glob(s.home + "/.jupyter/run/kernel-*-ipc-*"); len(sockets) == 0 {
		t.Error("the kernel's sockets are not in the student's own folder")
	}
}
