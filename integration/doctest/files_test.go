package doctest_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/doctest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

var printedMark = regexp.MustCompile(`--> (.*)`)

// Each of growingPages builds one game, block by block.
var growingPages = []string{"docs/space.md", "docs/prediction.md", "docs/rooms.md", "docs/testing.md"}

// grow adds a block to a file of the page's game, and plays the game as it then is.
func (r *reader) grow(path, code string) error {
	if r.game == nil {
		r.game = testkit.Files{}
	}
	r.game[path] += code
	return errors.Join(runGame(r.game), r.checkAndTest())
}

// checkAndTest tries each kind of room on the page about rooms, and runs the tests of any page's game.
func (r *reader) checkAndTest() error {
	game, err := tickwire.LoadFS(testkit.FS(r.game), "snippet")
	if err != nil {
		return err
	}
	if r.page == "docs/rooms.md" {
		_, err = game.Check(r.t.Context())
	}
	unread := game.Test(r.t.Context(), "", func(result tickwire.TestResult) { err = errors.Join(err, result.Err) })
	return errors.Join(err, unread)
}

// runSnippet plays a whole game.lua. One that loads a map gets the platformer's maps.
func (r *reader) runSnippet(script string) error {
	files := testkit.Files{"game.lua": script}
	if strings.Contains(script, "LoadMap") {
		for _, name := range []string{"meadow.tmx", "meadow.tsx", "meadow.png"} {
			files["maps/"+name] = read(r.t, "examples/platformer/maps/"+name)
		}
	}
	return runGame(files)
}

// runGame plays a game for two seconds with one player.
func runGame(files testkit.Files) error {
	game, err := tickwire.LoadFS(testkit.FS(files), "snippet")
	if err != nil {
		return err
	}
	var got, want []string
	room, err := game.NewRoom(tickwire.RoomConfig{Print: func(line string) { got = append(got, squeeze(line)) }})
	if err != nil {
		return err
	}
	defer room.Release()
	_, err = room.Join(systems.Applicant{Name: "guest"})
	for tick := 0; tick < 60 && err == nil; tick++ {
		err = room.Tick()
	}
	for _, mark := range printedMark.FindAllStringSubmatch(files["game.lua"], -1) {
		want = append(want, mark[1])
	}
	if err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("it printed %q, not %q", got, want)
	}
	return err
}

// homes says into which game or module a file is put to be checked, by how its path starts.
var homes = map[string]string{
	`^(game\.json|game\.lua|assets/)`:                                                  "examples/mages",
	`^((module|config|inputs)\.json|localization\.csv|scripts/(main|server)\.lua|ui/)`: guidesModule,
}

// checkFile has tickwire check look at a file among others that work. A warning fails too.
func (r *reader) checkFile(path, content string) error {
	for pattern, home := range homes {
		if !regexp.MustCompile(pattern).MatchString(path) {
			continue
		}
		folder := r.t.TempDir()
		testkit.NoError(r.t, os.CopyFS(folder, os.DirFS(filepath.Join(root, home))))
		testkit.NoError(r.t, os.WriteFile(filepath.Join(folder, path), []byte(content), 0o600))
		output, err := runCLI(r.t.Context(), nil, "check", folder)
		if err == nil && strings.Contains(output, "warning") {
			return fmt.Errorf("tickwire check: %s", output)
		}
		return err
	}
	return fmt.Errorf("%s belongs to neither a game nor a module", path)
}

const (
	guide        = "docs/module-guide.md"
	guidesModule = "examples/arena/modules/aim-helper" // which integration/modtest plays
)

func TestTheGuideBuildsTheExampleModule(t *testing.T) {
	built := map[string]string{}
	for _, block := range pageAt(t, guide).Blocks {
		if block.Label != "" {
			built[block.Label] += block.Code
		}
	}
	testkit.NoError(t, fs.WalkDir(os.DirFS(filepath.Join(root, guidesModule)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if want := read(t, guidesModule+"/"+path); squeeze(built[path]) != squeeze(want) {
			t.Errorf("the blocks of %s add up to\n%s\nbut the example has\n%s", path, built[path], want)
		}
		delete(built, path)
		return nil
	}))
	for path := range built {
		t.Errorf("the guide has %s, which the example lacks", path)
	}
}

func pageAt(t *testing.T, path string) doctest.Page {
	pages := doctest.Read(t, root)
	i := slices.IndexFunc(pages, func(page doctest.Page) bool { return page.Path == path })
	if i < 0 {
		t.Fatalf("the manual lacks %s", path)
	}
	return pages[i]
}
