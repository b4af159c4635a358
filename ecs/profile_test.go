package ecs_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type Career struct {
	XP    int32 `net:"name=xp,default=1"`
	Items []string
	Class uint8 `net:"values=knight|mage"`
	Luck  float64
}

func (Career) ComponentOptions() ecs.ComponentOptions { return ecs.ComponentOptions{Profile: true} }

type Wallet struct{ Cents int32 }

func (*Wallet) ComponentOptions() ecs.ComponentOptions {
	return ecs.ComponentOptions{Profile: true, Version: 2, Migrate: func(old ecs.Fields, _ int) (ecs.Fields, error) {
		return ecs.Fields{"cents": old["gold"].(int32) * 100}, nil
	}}
}

func profileWorld(config ecs.Config) (*ecs.World, ecs.Entity) {
	w := ecs.NewWorld(config)
	testkit.Must(ecs.Register[Career](w))
	testkit.Must(ecs.Register[Wallet](w))
	return w, testkit.Must(w.Spawn(nil))
}

// profileOf returns the profile of an entity with one component, which has these options, fields and values.
func profileOf(name string, options ecs.ComponentOptions, values ecs.Fields, fields ...ecs.Field) []byte {
	w := ecs.NewWorld(ecs.Config{})
	options.Profile = true
	c := testkit.Must(w.Define(testkit.Must(testkit.Must(ecs.NewSchema(name, fields...)).WithOptions(options))))
	return w.AppendProfile(nil, testkit.Must(w.Spawn(nil, testkit.Must(c.Patch(values)))))
}

func addProfile(t *testing.T, w *ecs.World, e ecs.Entity, data []byte) {
	t.Helper()
	profile, losses, err := w.ReadProfile(data)
	testkit.NoError(t, errors.Join(append(losses, err)...))
	testkit.NoError(t, w.Journal().AddProfile(e, profile))
}

func shownProfile(w *ecs.World, e ecs.Entity) string {
	return string(testkit.Must(ecs.ProfileJSON(w.AppendProfile(nil, e))))
}

const veteran = `{"Career":{"class":"mage","items":["axe","rope"],"luck":"+Inf","xp":7},"Wallet":{"cents":250}}`

func veteranProfile() []byte {
	w, _ := profileWorld(ecs.Config{})
	return w.AppendProfile(nil, testkit.Must(w.Spawn(nil, Career{7, []string{"axe", "rope"}, 1, math.Inf(1)}, Wallet{250})))
}

func TestAProfileGoesFromWorldToWorld(t *testing.T) {
	for _, data := range [][]byte{veteranProfile(), testkit.Must(os.ReadFile("testdata/profile-1.bin"))} {
		w, e := profileWorld(ecs.Config{})
		addProfile(t, w, e, data)
		testkit.Equal(t, shownProfile(w, e), veteran)
	}
}

func TestAComponentThatAProfileLacksKeepsItsValueOrGetsItsDefaults(t *testing.T) {
	w, e := profileWorld(ecs.Config{})
	testkit.NoError(t, w.Add(e, Wallet{3}))
	addProfile(t, w, e, nil)
	testkit.Equal(t, shownProfile(w, e), `{"Career":{"class":"knight","items":[],"luck":0,"xp":1},"Wallet":{"cents":3}}`)
}

func TestAddingAProfileIsUndone(t *testing.T) {
	w, e := profileWorld(ecs.Config{})
	testkit.NoError(t, w.Add(e, Career{Items: []string{"stick"}}))
	before := w.AppendState(nil)
	w.Journal().Begin()
	addProfile(t, w, e, veteranProfile())
	testkit.Equal(t, shownProfile(w, e), veteran)
	w.Journal().Undo()
	testkit.DeepEqual(t, w.AppendState(nil), before)
}

func TestAProfileThatDoesNotFitAddsNothing(t *testing.T) {
	w, e := profileWorld(ecs.Config{MaxBytes: 60})
	profile, _, err := w.ReadProfile(veteranProfile())
	testkit.NoError(t, err)
	testkit.ErrorIs(t, w.Journal().AddProfile(e, profile), ecs.ErrTooLarge)
	testkit.Equal(t, shownProfile(w, e), "{}")
}

func TestAProfileNamesWhatItWouldLose(t *testing.T) {
	w, _ := profileWorld(ecs.Config{})
	testkit.Must(w.Define(testkit.Must(ecs.NewSchema("Local", ecs.Field{Name: "n", Kind: ecs.Double}))))
	for _, c := range []struct{ component, field, loss string }{
		{"Gone", "n", "[Gone is no longer declared, and would be lost]"},
		{"Local", "n", "[Local is no longer a profile component, and would be lost]"},
		{"Career", "n", "[Career.n is no longer declared, and would be lost]"},
		{"Career", "xp", "[Career.xp would be lost as int: expected a whole number, got 0.5]"},
	} {
		for value, want := range map[float64]string{0: "[]", 0.5: c.loss} {
			_, losses, err := w.ReadProfile(profileOf(c.component, ecs.ComponentOptions{}, ecs.Fields{c.field: value}, ecs.Field{Name: c.field, Kind: ecs.Double}))
			testkit.NoError(t, err)
			testkit.Equal(t, fmt.Sprint(losses), want)
		}
	}
}

func TestAGoStructMigratesItsProfile(t *testing.T) {
	w, e := profileWorld(ecs.Config{})
	addProfile(t, w, e, profileOf("Wallet", ecs.ComponentOptions{}, ecs.Fields{"gold": 4}, ecs.Field{Name: "gold", Kind: ecs.Int}))
	testkit.Equal(t, ecs.NewMap[Wallet](w).Get(e).Cents, 400)

	_, _, err := w.ReadProfile(profileOf("Wallet", ecs.ComponentOptions{}, nil))
	testkit.ErrorContains(t, err, "Wallet cannot be migrated from version 1 to 2", "profile_test.go:26", "panic")
	_, _, err = w.ReadProfile(profileOf("Wallet", ecs.ComponentOptions{Version: 3}, nil))
	testkit.ErrorIs(t, err, ecs.ErrLaterVersion, "stored as version 3", "declares version 2")
}

func TestADamagedProfileIsAnError(t *testing.T) {
	w, _ := profileWorld(ecs.Config{})
	data := veteranProfile()
	for n := 1; n < len(data); n++ {
		_, _, err := w.ReadProfile(data[:n])
		testkit.ErrorIs(t, err, ecs.ErrBadProfile)
		// A changed byte may make another valid profile, which both readers must then accept.
		changed := append([]byte(nil), data...)
		changed[n] ^= 0x85
		_, _, err = w.ReadProfile(changed)
		_, jsonErr := ecs.ProfileJSON(changed)
		testkit.Equal(t, errors.Is(err, ecs.ErrBadProfile), jsonErr != nil)
	}
	_, err := ecs.ProfileJSON([]byte{2, 0})
	testkit.ErrorContains(t, err, "format 2", "upgrade")
}

func TestAProfileStructIsRegisteredBeforePlayersCome(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	w.SealProfiles()
	_, err := ecs.Register[Career](w)
	testkit.ErrorContains(t, err, "Career is a profile component", "set-up")
}

func BenchmarkProfile(b *testing.B) {
	w, e := profileWorld(ecs.Config{})
	data := veteranProfile()
	b.Run("read and add", func(b *testing.B) {
		for b.Loop() {
			profile, _, err := w.ReadProfile(data)
			testkit.NoError(b, errors.Join(err, w.Journal().AddProfile(e, profile)))
		}
	})
	b.Run("append", func(b *testing.B) {
		for b.Loop() {
			data = w.AppendProfile(data[:0], e)
		}
	})
}
