package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefoxPrefs keep Firefox from looking up any host.
const firefoxPrefs = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
`

// Firefox is a Firefox with one tab, which is driven over WebDriver BiDi. Its methods end the test if they fail.
type Firefox struct {
	t      testing.TB
	conn   *websocket.Conn
	tab    string
	lastID int
}

type fields = map[string]any

// LaunchFirefox starts Firefox for one test, or skips the test.
func LaunchFirefox(t testing.TB) *Firefox {
	t.Helper()
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("firefox-esr is not on the PATH: install it, as .ci/run does, to test the pages in Firefox")
	}
	f := &Firefox{t: t}
	f.conn, _, err = websocket.Dial(t.Context(), startFirefox(t, path)+"/session", nil)
	f.must(err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		_ = wsjson.Write(ctx, f.conn, fields{"id": 0, "method": "browser.close", "params": fields{}}) // It is killed otherwise.
		_ = f.conn.CloseNow()
	})
	f.call("session.new", fields{"capabilities": fields{}}, nil)
	var tab struct{ Context string }
	f.call("browsingContext.create", fields{"type": "tab"}, &tab)
	f.tab = tab.Context
	return f
}

// startFirefox returns the address at which the new process takes commands.
func startFirefox(t testing.TB, path string) string {
	t.Helper()
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPrefs), 0o600); err != nil {
		t.Fatal(err)
	}
	process := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Env = append(os.Environ(), "HOME="+profile)
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatalf("starting %s: %v", path, err)
	}
	kill := func() { _ = process.Process.Kill() }
	t.Cleanup(func() {
		defer time.AfterFunc(10*time.Second, kill).Stop()
		_ = process.Wait()
	})
	defer time.AfterFunc(patience, kill).Stop()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
	}
	t.Fatal("Firefox has ended without saying where it listens")
	return ""
}

// Go loads an address.
func (f *Firefox) Go(url string) {
	f.t.Helper()
	f.call("browsingContext.navigate", fields{"context": f.tab, "url": url, "wait": "interactive"}, nil)
}

// Wait waits until a JavaScript expression, which may use await, is truthy. An expression that throws counts as false.
func (f *Firefox) Wait(condition string) {
	f.t.Helper()
	for start := time.Now(); f.Text("Boolean(await ("+condition+"))") != "true"; time.Sleep(pollInterval) {
		if time.Since(start) > patience {
			f.t.Fatalf("never true: %s\nthe page shows:\n%.2000s", condition, f.Text("document.body.innerText"))
		}
	}
}

// Text returns the value of a JavaScript expression as a string. It is empty if the expression throws.
func (f *Firefox) Text(expression string) string {
	f.t.Helper()
	var outcome struct{ Result struct{ Value string } }
	f.call("script.evaluate", fields{
		"expression": fmt.Sprintf("(async () => String(%s))()", expression), "target": fields{"context": f.tab}, "awaitPromise": true,
	}, &outcome)
	return outcome.Result.Value
}

// SetKey presses or releases the key that types a letter.
func (f *Firefox) SetKey(letter string, isDown bool) {
	f.t.Helper()
	action := fields{"type": "keyUp", "value": letter}
	if isDown {
		action["type"] = "keyDown"
	}
	f.call("input.performActions", fields{"context": f.tab, "actions": []fields{{"type": "key", "id": "keys", "actions": []fields{action}}}}, nil)
}

// call runs a command. No events are subscribed to, so the next message is its answer.
func (f *Firefox) call(method string, params fields, result any) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	f.lastID++
	f.must(wsjson.Write(ctx, f.conn, fields{"id": f.lastID, "method": method, "params": params}))
	var answer struct {
		Error, Message string
		Result         json.RawMessage
	}
	f.must(wsjson.Read(ctx, f.conn, &answer))
	if answer.Error != "" {
		f.t.Fatalf("%s: %s: %s", method, answer.Error, answer.Message)
	}
	if result != nil {
		f.must(json.Unmarshal(answer.Result, result))
	}
}

func (f *Firefox) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("driving Firefox: %v", err)
	}
}
