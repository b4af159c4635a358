package doctest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/cmd/cli"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
)

// runTickwire checks a command as it is written, and then runs it: on loopback, and briefly.
// Of two values for a flag, the later one counts.
func (r *reader) runTickwire(args []string) error {
	if err := parseTickwire(r.t.Context(), nil, args); err != nil {
		return err
	}
	r.enterFolder()
	switch args[0] {
	case "new":
		if name := args[len(args)-1]; name == "mygame" || name == "aim" {
			testkit.NoError(r.t, os.RemoveAll(name)) // enterFolder made it
		}
	case "serve":
		// These need other servers or a certificate. The tests of cmd/cli set them up.
		if slices.Contains(args, "--nats") || slices.Contains(args, "--db") || slices.Contains(args, "--cert") {
			return nil
		}
		r.t.Setenv("TICKWIRE_LAZY_CLIENT", "1")
		return serveUntilReady(r.t.Context(), append(args, "--listen", "127.0.0.1:0"))
	case "data":
		r.addAccount("Ann")
	case "client":
		args = append(r.aimAtOwnServer(args), "--ticks", "1", "--storage", "")
	case "bots":
		args = append(r.aimAtOwnServer(args), "--count", "1", "--duration", "50ms")
	case "bench":
		if len(args) > 1 && strings.Contains(args[1], "/") {
			args = append(args, "--ticks", "1")
		} else {
			args = append(args, "--list")
		}
	}
	output, err := runCLI(r.t.Context(), nil, args...)
	r.printed += output
	return err
}

// parseTickwire checks the command, the flags and the types of their values, and runs nothing.
func parseTickwire(ctx context.Context, game *tickwire.Game, args []string) error {
	if len(args) == 0 {
		return errors.New("it names no command")
	}
	commandWords := 1
	if args[0] == "data" {
		commandWords = min(2, len(args))
	}
	_, err := runCLI(ctx, game, slices.Insert(slices.Clone(args), commandWords, "--help")...)
	return err
}

// enterFolder gives the page what the manual takes for granted: the examples, a game and a module.
func (r *reader) enterFolder() {
	if r.folder != "" {
		return
	}
	r.folder = r.t.TempDir()
	r.t.Chdir(r.folder)
	testkit.NoError(r.t, os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))))
	testkit.NoError(r.t, os.CopyFS("aim-helper", os.DirFS(filepath.Join(root, guidesModule))))
	for _, args := range [][]string{{"new", "mygame"}, {"new", "--module", "aim"}} {
		_, err := runCLI(r.t.Context(), nil, args...)
		testkit.NoError(r.t, err)
	}
}

// addAccount puts a player into the database of the data folder that the manual calls saves.
func (r *reader) addAccount(name string) {
	db := testkit.Must(accounts.Open(r.t.Context(), accounts.In("saves")))
	defer db.Close()
	testkit.Must(db.Resolve(r.t.Context(), accounts.Visitor{Identity: name, Name: name}))
}

// output collects what a command prints, from any goroutine.
type output struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(p)
}

func runCLI(ctx context.Context, game *tickwire.Game, args ...string) (string, error) {
	var out output
	if status := cli.Run(ctx, game, args, &out, &out); status != 0 {
		return "", fmt.Errorf("status %d: %s", status, &out.text)
	}
	return out.text.String(), nil
}

// serveUntilReady stops the server once it has printed its join URL.
func serveUntilReady(ctx context.Context, args []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var log output
	if status := cli.Run(ctx, nil, args, callOnWrite(stop), &log); status != 0 {
		return fmt.Errorf("status %d: %s", status, &log.text)
	}
	return nil
}

type callOnWrite func()

func (call callOnWrite) Write(p []byte) (int, error) {
	call()
	return len(p), nil
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	manual := read(t, "docs/cli.md")
	listed := func(pattern string, args ...string) (names []string) {
		help, err := runCLI(t.Context(), nil, append(args, "--help")...)
		testkit.NoError(t, err)
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(help, -1) {
			if name := match[1]; name != "help" && name != "tickwire" {
				names = append(names, name)
			}
		}
		return names
	}
	commands := listed(`(?m)^  ([a-z]+) `)
	if !slices.Contains(commands, "serve") {
		t.Fatalf("the help lists %q", commands)
	}
	for _, command := range commands {
		_, section, _ := strings.Cut(manual, "\n## "+command+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		if !strings.Contains(manual, "`"+command) {
			t.Errorf("docs/cli.md lacks the command %s", command)
		}
		for _, flag := range listed(`(?m)^      (--[\w-]+)`, command) {
			if !regexp.MustCompile("`" + flag + "[ `]").MatchString(section) {
				t.Errorf("docs/cli.md lacks %s %s", command, flag)
			}
		}
	}
}
