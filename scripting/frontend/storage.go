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
	saveBudget   = 1_000_000 // instructions
	// maxGameStores keeps a game from filling the disk by renaming its modules.
	maxGameStores = 64
)

const keyLetters = "abcdefghijklmnopqrstuvwxyz0123456789"

// keyWord puts one hyphen for each run of what a key cannot hold.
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

// storageKey keeps apart the player's own modules, and those of each game at each
// origin. Only the hash tells keys apart; the rest is for people.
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

// store is the state of one instance's Storage.
type store struct {
	saved     []byte // what the host has
	writable  bool
	due       time.Duration
	complaint string
}

// loadStorage leaves the host's data alone unless it can be read, or has been set aside.
func (in *instance) loadStorage() {
	r, key := in.runner, in.storageKey
	if strings.HasPrefix(key, "game-") && !r.gameStores[key] {
		if len(r.gameStores) == maxGameStores {
			in.say("Storage will not be saved: the game's modules already have %d", maxGameStores)
			return
		}
		r.gameStores[key] = true
	}
	data, err := r.host.Load(key)
	if err == nil && data != nil {
		if err = modstorage.Check(data); err != nil && !errors.Is(err, modstorage.ErrNewer) && !in.isTrial {
			data, err = nil, in.setAside(err)
		}
	}
	if err != nil {
		in.say("Storage could not be read, so it starts empty and will not be saved: %v", err)
		return
	}
	in.store = store{saved: data, writable: !in.isTrial}
}

func (in *instance) setAside(damage error) error {
	where, err := in.runner.host.SetAside(in.storageKey)
	if err != nil {
		return fmt.Errorf("%w, and it could not be set aside: %w", damage, err)
	}
	in.say("Storage is damaged (%v), so it starts empty; the old data is now %s", damage, where)
	return nil
}

// openStorage sets the global. It runs inside the instance, which pays for the memory.
func (in *instance) openStorage(L *lua.LState) {
	table := L.NewTable()
	if in.store.saved != nil {
		table = modstorage.Decode(L, in.store.saved)
	} else {
		in.store.saved, _ = modstorage.Encode(L, table) // so that an unused Storage makes no file
	}
	L.G.Global.RawSetString("Storage", table)
	in.storageOpen = true
}

// SaveStorage saves what has changed without waiting for its turn, for a host that
// may be ended without warning.
func (r *Runner) SaveStorage() {
	for in := range r.running() {
		if in.half.Loaded() {
			in.saveStorage()
		}
	}
}

// saveStorage writes what has changed. It complains once of each cause of failure.
func (in *instance) saveStorage() {
	s := &in.store
	if s.due = in.runner.now + saveInterval; !s.writable || !in.storageOpen {
		return
	}
	data, err := in.encodeStorage()
	if err == nil && !bytes.Equal(data, s.saved) {
		err = in.runner.host.Save(in.storageKey, data)
	}
	if err == nil {
		s.saved, s.complaint = data, ""
	} else if cause := rootCause(err); cause != s.complaint {
		s.complaint = cause
		in.runner.say(in.module.Name, "Storage is not saved: %v", err)
	}
}

// encodeStorage runs no script, so it also works while one is suspended.
func (in *instance) encodeStorage() (data []byte, err error) {
	value := in.half.State.L.G.Global.RawGetString("Storage")
	table, ok := value.(*lua.LTable)
	if !ok {
		return nil, fmt.Errorf("it must be a table, got %s", api.TypeName(value))
	}
	overrun := in.half.State.Run(saveBudget, func(L *lua.LState) { data, err = modstorage.Encode(L, table) })
	return data, cmp.Or(overrun, err)
}

// rootCause leaves out what differs from try to try, such as the name of a temporary file.
func rootCause(err error) string {
	text := err.Error()
	return text[strings.LastIndexByte(text, ':')+1:]
}
