package doctest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tickwire/tickwire"
)

// untested lists the commands that no test covers, by how they start, each with the reason.
var untested = map[string]string{
	"docker ":        "the tests do not need Docker",
	"nats-server ":   "it is another project's program; integration/clustertest runs its library",
	"openssl ":       "it is another project's program, and only makes up a secret",
	"npm ":           "it needs a registry; .ci/run and the test of the packed package run the same commands",
	"go mod ":        "it works on the reader's own module, and needs a registry",
	"go run . ":      "it runs the reader's own program",
	"go tool pprof ": "it takes seconds and then waits for input; the server's tests fetch the profile",
}

const module = "github.com/tickwire/tickwire"

// runScript takes a script's commands one by one. No shell runs, and no other program.
func (r *reader) runScript(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	variables := &expand.Config{Env: expand.ListEnviron("URL="+anyURL, "TICKWIRE_ADMIN_TOKEN="+adminToken)}
	var faults []error
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			words, err := expand.Fields(variables, call.Args...)
			if err == nil {
				err = r.runCommand(words)
			}
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", script[call.Pos().Offset():call.End().Offset()], err))
			}
		}
		return true
	})
	return errors.Join(faults...)
}

func (r *reader) runCommand(words []string) error {
	starts := func(start string) bool { return strings.HasPrefix(strings.Join(words, " ")+" ", start) }
	for start := range untested {
		if starts(start) {
			return nil
		}
	}
	switch {
	case starts("tickwire "):
		return r.runTickwire(words[1:])
	case starts("go run ./cmd/tickwire "):
		return r.runTickwire(words[3:])
	case starts("go run ./examples/meteors "):
		return parseTickwire(r.t.Context(), tickwire.New("meteors"), words[3:])
	case slices.Equal(words, []string{"go", "test", "-count=1", "work"}):
		_, err := os.Stat(filepath.Join(root, "go.work"))
		return err
	case starts("go run "), starts("go install "), starts("go test "):
		return checkGo(words[2:])
	case starts("curl "):
		return r.curl(words[1:])
	}
	return errors.New("no test covers this command: add one, or list it in integration/doctest/shell_test.go")
}

// goFlags are those of the go command that take no pattern.
var goFlags = []string{"-v", "-race", "-count", "-benchtime", "-timeout", "-tags", "-cpu", "-args"}

// checkGo holds a go command to the source, since compiling would take too long:
// its packages exist, its patterns match a test, and the packages declare its other flags.
func checkGo(args []string) error {
	var source string
	for _, arg := range args {
		if dir := strings.Replace(arg, module, ".", 1); strings.HasPrefix(dir, "./") {
			code, err := goSource(strings.TrimSuffix(dir, "/..."))
			if err != nil {
				return err
			}
			source += code
		}
	}
	if source == "" {
		return errors.New("it names no package of this module")
	}
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		switch {
		case (arg == "-run" || arg == "-bench") && i+1 < len(args):
			if err := matchesATest(source, args[i+1]); err != nil {
				return err
			}
		case !strings.HasPrefix(flag, "-"), slices.Contains(goFlags, flag):
		case !regexp.MustCompile(`\.[A-Z]\w+\((&[\w.]+, )?"` + regexp.QuoteMeta(flag[1:]) + `", `).MatchString(source):
			return fmt.Errorf("the package has no flag %s", flag)
		}
	}
	return nil
}

func goSource(dir string) (source string, err error) {
	files, err := filepath.Glob(filepath.Join(root, dir, "*.go"))
	if err != nil || len(files) == 0 {
		return "", fmt.Errorf("%s has no Go files", dir)
	}
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		source += string(code)
	}
	return source, nil
}

var testName = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Example|Fuzz)\w*)`)

func matchesATest(source, pattern string) error {
	topLevel, _, _ := strings.Cut(pattern, "/")
	wanted, err := regexp.Compile(topLevel)
	if err != nil || pattern == "^$" {
		return err
	}
	for _, name := range testName.FindAllStringSubmatch(source, -1) {
		if wanted.MatchString(name[1]) {
			return nil
		}
	}
	return fmt.Errorf("no test matches %s", pattern)
}
