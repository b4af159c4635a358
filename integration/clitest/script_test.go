package clitest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tickwire/tickwire/cmd/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tickwire": func() { cli.Main(nil) }})
}

func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("TICKWIRE_LAZY_CLIENT", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "resave": resave},
	})
}

// wantStatus is "status N PROGRAM ARGS...".
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// resave is "resave bom|utf16 FILE...": it writes files again as Windows editors do.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")
		data := []byte(text)
		if args[0] == "utf16" {
			data = nil
			for _, unit := range utf16.Encode([]rune(text)) {
				data = binary.LittleEndian.AppendUint16(data, unit)
			}
		}
		ts.Check(os.WriteFile(ts.MkAbs(name), data, 0o666))
	}
}
