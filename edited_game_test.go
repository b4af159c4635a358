package tickwire_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// files holds texts by path. In an edit, deleted removes the file.
type files = testkit.Files

const deleted = "(deleted)"

// An edited game runs in one room while a test changes its files.
type edited struct {
	*tickwire.Room
	t       *testing.T
	fsys    fstest.MapFS
	game    *tickwire.Game
	printed []string
}

func edit(t *testing.T, first files, setups ...func(*tickwire.Room) error) *edited {
	t.Helper()
	e := &edited{t: t, fsys: fstest.MapFS{}}
	e.write(first)
	e.game = testgame.LoadFS(t, e.fsys, "test")
	for _, setup := range setups {
		e.game.Setup(setup)
	}
	e.Room = startRoom(t, e.game, tickwire.RoomConfig{Print: func(line string) {
		e.printed = append(e.printed, strings.ReplaceAll(line, "\t", " "))
	}})
	e.tick()
	return e
}

func script(text string) files { return files{"game.lua": text} }

func (e *edited) write(changes files) {
	for name, text := range changes {
		if e.fsys[name] = (&fstest.MapFile{Data: []byte(text)}); text == deleted {
			delete(e.fsys, name)
		}
	}
}

func (e *edited) try(changes files) error {
	e.write(changes)
	next, err := e.game.Reread()
	if err == nil {
		err = next.Reload(e.Room)
	}
	if err == nil {
		e.game = next
	}
	return err
}

func (e *edited) save(changes files) { e.t.Helper(); testkit.NoError(e.t, e.try(changes)) }
func (e *edited) tick()              { e.t.Helper(); testkit.NoError(e.t, e.Tick()) }

// refuse wants an error with all of the texts and no trace in the room, and undoes the edit.
func (e *edited) refuse(changes files, texts ...string) {
	e.t.Helper()
	before, saved := e.state(), maps.Clone(e.fsys)
	err := e.try(changes)
	if err == nil {
		e.t.Fatal("the edit was accepted")
	}
	testkit.Contains(e.t, err.Error(), texts...)
	if after := e.state(); after != before {
		e.t.Errorf("the refusal changed the room from\n%s\nto\n%s", before, after)
	}
	clear(e.fsys)
	maps.Copy(e.fsys, saved)
}

func (e *edited) dump() string {
	var out strings.Builder
	testkit.NoError(e.t, dump.Write(&out, e.World(), e.Now().Number, nil))
	return out.String()
}

func (e *edited) state() string {
	w := e.World()
	return fmt.Sprint(e.dump(), w.SchemaVersion(), e.RulesVersion(), len(w.Components()), len(w.Assets()), len(w.Stores()), e.printed)
}

// wantPrinted compares the lines since its last call, joined by commas.
func (e *edited) wantPrinted(want string) {
	e.t.Helper()
	if got := strings.Join(e.printed, ", "); got != want {
		e.t.Errorf("printed %q, want %q", got, want)
	}
	e.printed = nil
}
