package release_test

import (
	"bufio"
	"cmp"
	"flag"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

var screenshot = flag.String("screenshot", "", "save the browser's last view as this PNG file")

// labSettings put every cell in the page, and keep JupyterLab from asking the network for news and extensions.
var labSettings = map[string]string{
	"notebook-extension/tracker":        `{"windowingMode": "none"}`,
	"apputils-extension/notification":   `{"fetchNews": "false", "checkForUpdates": false}`,
	"extensionmanager-extension/plugin": `{"enabled": false}`,
}

// The edit goes at the end of the cell that first shows a + b. No lesson shows these numbers or this chart.
const (
	editedCell = "func inputs"
	edit       = `
edited := gpunb.Label("edited", gpunb.Scan(gpunb.Full[int32](6, 111), gpunb.Add))
gpunb.Show(edited, plotting.Line(edited))`
	editImport = "import \"github.com/gpunb/gpunb/plotting\"\n"
)

func runLabInBrowser(t *testing.T, u *user) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("GPUNB_BROWSER"), "chromium"))
	if err != nil && os.Getenv("GPUNB_BROWSER") == "" {
		t.Skip("chromium is not on PATH, and GPUNB_BROWSER names no other")
	}
	check(t, err)
	for name, settings := range labSettings {
		write(t, filepath.Join(u.home, ".jupyter/lab/user-settings/@jupyterlab", name+".jupyterlab-settings"), settings)
	}
	loadBlank(t, u.lesson(vecAddLab)).save(t, u.lesson(vecAddLab))
	address := serve(t, u, u.gpunb(), "lab")
	if address.Hostname() != "127.0.0.1" {
		t.Fatalf("the server is at %s", address.Host)
	}

	page := openBrowser(t, program)
	page.MustNavigate(address.String())
	page.MustElementR(".lm-TabBar-tab.jp-mod-current", tour)
	page.MustElementR(".jp-DirListing-itemText", vecAddLab).MustDoubleClick()
	page.MustElementR(".lm-TabBar-tab.jp-mod-current", vecAddLab)
	lab := page.MustElement(".jp-NotebookPanel:not(.lm-mod-hidden)")
	lab.MustElement(`.jp-Notebook-ExecutionIndicator[data-status="idle"]`)

	page.MustElementR(".lm-MenuBar-item", "^Run$").MustClick()
	page.MustElement(`.lm-Menu-item[data-command="runmenu:run-all"]`).MustClick()
	// A cell that fails ends the run, and leaves the later ones without a number.
	lab.MustWait(`() => {
		const prompts = [...this.querySelectorAll('.jp-CodeCell .jp-InputPrompt')].map(p => p.textContent);
		return prompts.some(p => /\d/.test(p)) && !prompts.some(p => p.includes('*'));
	}`)
	requireNoFailure(t, lab)
	mentions(t, outputsOf(lab), "a + b", "4 blocks of 256 threads", "1,024 elements equal", "102,400 elements equal")

	cell := lab.MustElementR(".jp-CodeCell", editedCell)
	if cell.MustHas(".jp-OutputArea img") {
		t.Fatal("the cell has a picture before it is edited")
	}
	cell.MustElement(".cm-content").MustScrollIntoView().MustFocus()
	page.KeyActions().Press(input.ControlLeft).Type(input.Home).MustDo()
	page.MustInsertText(editImport)
	page.KeyActions().Press(input.ControlLeft).Type(input.End).MustDo()
	page.MustInsertText(edit)
	before := cell.MustElement(".jp-InputPrompt").MustText()
	page.KeyActions().Press(input.ControlLeft).Type(input.Enter).MustDo()
	cell.MustElement(".jp-InputPrompt").MustWait(`before => /\d/.test(this.textContent) && this.textContent != before`, before)
	requireNoFailure(t, lab)

	chart := cell.MustElement(".jp-OutputArea img").MustScrollIntoView().MustWaitVisible()
	mentions(t, outputsOf(cell), "edited", "111 222 333 444 555 666")
	mentions(t, *chart.MustAttribute("alt"), "edited")
	if width := chart.MustEval(`() => this.decode().then(() => Math.min(this.naturalWidth, this.clientWidth))`).Int(); width < 300 {
		t.Errorf("the chart is %d pixels wide", width)
	}
}

func outputsOf(parent *rod.Element) string {
	return parent.MustEval(`() => [...this.querySelectorAll('.jp-OutputArea-output')].map(o => o.innerText).join('\n')`).Str()
}

func requireNoFailure(t *testing.T, lab *rod.Element) {
	t.Helper()
	for _, cell := range lab.MustElements(".jp-CodeCell") {
		ran := strings.ContainsAny(cell.MustElement(".jp-InputPrompt").MustEval(`() => this.textContent`).Str(), "0123456789")
		if !ran || cell.MustHas(`[data-mime-type="application/vnd.jupyter.stderr"], [data-mime-type="application/vnd.jupyter.error"]`) {
			t.Fatalf("this cell failed or did not run:\n%s", cell.MustText())
		}
	}
}

// serve starts a "gpunb lab" that lasts until the test ends, and returns the address that it tells the user.
func serve(t *testing.T, u *user, program string, args ...string) *url.URL {
	t.Helper()
	// With no proxy it does not spend minutes building gopls.
	cmd := u.with("BROWSER=true", "GOPROXY=off").command(t, u.home, program, args...)
	pipe, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended, which stops it

	var printed []string
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "  http://"); found {
			go func() { _, _ = io.Copy(io.Discard, pipe) }()
			page, err := url.Parse("http://" + address)
			check(t, err)
			return page
		}
		printed = append(printed, lines.Text())
	}
	t.Fatalf("the server ended before it gave its address:\n%s", strings.Join(printed, "\n"))
	return nil
}

// openBrowser returns a page whose Must methods fail the test. It reaches nothing but loopback.
func openBrowser(t *testing.T, program string) *rod.Page {
	t.Helper()
	start := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := start.Launch()
	check(t, err)
	t.Cleanup(func() {
		start.Kill()
		start.Cleanup()
	})
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	check(t, browser.Connect())
	page, err := browser.Page(proto.TargetCreateTarget{})
	check(t, err)
	check(t, page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 1400, Height: 1400}))
	if *screenshot != "" {
		t.Cleanup(func() { page.MustScreenshot(*screenshot) })
	}
	return page.Timeout(patience / 2).WithPanic(func(problem any) {
		t.Helper()
		t.Fatal(problem)
	})
}
