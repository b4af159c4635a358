package frontend

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/modules/modstorage"
	"github.com/tickwire/tickwire/scripting/module"
)

const (
	saveInterval = 500 * time.Millisecond
	saveBudget   = 1_000_000 // the instructions that encoding Storage may take
	// maxGameStores keeps a game from filling the disk by renaming its modules.
	maxGameStores = 64
)

const keyLetters = "abcdefghijklmnopqrstuvwxyz0123456789"

// keyWord returns a name in lower case, with one hyphen for each run of characters that a key
// cannot hold.
func keyWord(name string) string {
	var word []byte
	for _, c := range []byte(strings.ToLower(name)) {
		if strings.IndexByte(keyLetters, c) >= 0 {
			word = append(word, c)
		} else if len(word) == 0 || word[len(word)-1] != '-' {
			word = append(word, '-')
		}
	}
	return string(word)
}

// storageKey returns the key under which a module's Storage is saved. The player's own modules, and the modules
// of each game on each server, get separate keys. The hash makes a key unique; the rest of the key is for people
// to read.
func (r *Runner) storageKey(m *module.Module, fromGame bool) string {
	const readable = 32
	owner, identity := "own", []string{m.ID}
	if m.ID == "" {
		identity = append(identity, m.Name)
	}
	if fromGame {
		owner, identity = "game", append(identity, r.origin, r.offer.Game)
	}
	word := keyWord(cmp.Or(m.ID, m.Name))
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", identity))
	return fmt.Sprintf("%s-%.*s-%x", owner, readable, word, hash[:16])
}

// SaveStorage saves every module's changes at once, instead of at the next interval. It is for a host whose
// process may be killed without warning.
func (r *Runner) SaveStorage() {
	for in := range r.running() {
		if in.script.Loaded() {
			in.store.save()
		}
	}
}

// A store loads and saves the Storage table of one instance.
type store struct {
	*environment
	opened      bool   // the Lua global has been set
	saved       []byte // the data that the host has stored
	writable    bool
	due         time.Duration
	lastFailure string
}

// load reads the host's data. Saving is allowed only if that data was readable or has been set
// aside, so that nothing is overwritten by mistake.
func (s *store) load() {
	key := s.storageKey
	if strings.HasPrefix(key, "game-") && !s.gameStores[key] {
		if len(s.gameStores) == maxGameStores {
			s.warn("Storage will not be saved: the game's modules already have %d", maxGameStores)
			return
		}
		s.gameStores[key] = true
	}
	data, err := s.host.Load(key)
	if err == nil && data != nil {
		if err = modstorage.Check(data); err != nil && !errors.Is(err, modstorage.ErrNewer) && !s.isTrial {
			data, err = nil, s.setAside(err)
		}
	}
	if err != nil {
		s.warn("Storage could not be read, so it starts empty and will not be saved: %v", err)
		return
	}
	s.saved, s.writable = data, !s.isTrial
}

func (s *store) warn(format string, args ...any) {
	s.log("[" + s.module.Name + "] " + fmt.Sprintf(format, args...))
}

func (s *store) setAside(damage error) error {
	where, err := s.host.SetAside(s.storageKey)
	if err != nil {
		return fmt.Errorf("%w, and it could not be set aside: %w", damage, err)
	}
	s.warn("Storage is damaged (%v), so it starts empty; the old data is now %s", damage, where)
	return nil
}

// open sets the Lua global Storage. It runs as part of the script, so that the table counts against the script's
// memory limit.
func (s *store) open(L *lua.LState) {
	table := L.NewTable()
	if s.saved != nil {
		table = modstorage.Decode(L, s.saved)
	} else {
		s.saved, _ = modstorage.Encode(L, table) // This keeps a module that never uses Storage from creating a file.
	}
	L.G.Global.RawSetString("Storage", table)
	s.opened = true
}

// save writes Storage if it has changed. It prints each cause of failure only once.
func (s *store) save() {
	if s.due = s.now + saveInterval; !s.writable || !s.opened {
		return
	}
	data, err := s.encode()
	if err == nil && !bytes.Equal(data, s.saved) {
		err = s.host.Save(s.storageKey, data)
	}
	if err == nil {
		s.saved, s.lastFailure = data, ""
	} else if cause := rootCause(err); cause != s.lastFailure {
		s.lastFailure = cause
		s.warn("Storage is not saved: %v", err)
	}
}

// encode serializes the Storage table. It runs no Lua code, so it also works while the script is suspended.
func (s *store) encode() (data []byte, err error) {
	value := s.script.State.L.G.Global.RawGetString("Storage")
	table, ok := value.(*lua.LTable)
	if !ok {
		return nil, fmt.Errorf("it must be a table, got %s", api.TypeName(value))
	}
	overrun := s.script.State.Run(saveBudget, func(L *lua.LState) { data, err = modstorage.Encode(L, table) })
	return data, cmp.Or(overrun, err)
}

// rootCause returns the end of an error's text, without what differs between attempts, such as the
// name of a temporary file.
func rootCause(err error) string {
	text := err.Error()
	return text[strings.LastIndexByte(text, ':')+1:]
}
