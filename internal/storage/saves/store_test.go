package saves

import (
	"os"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestEveryStoreListsPeeksAndKeepsItsQuota(t *testing.T) {
	for name, store := range map[string]Store{"folder": openAt(t, t.TempDir(), 1), "memory": NewMemory(1)} {
		ctx := t.Context()
		attic, _, err := store.Lock(ctx, "attic")
		testkit.NoError(t, err)
		_, _, err = store.Lock(ctx, "attic")
		testkit.ErrorIs(t, err, errRunning)
		testkit.NoError(t, attic.Write(ctx, []byte("boxes")))
		testkit.NoError(t, attic.Release(ctx, true))
		_, _, err = store.Lock(ctx, "cellar")
		testkit.ErrorIs(t, err, ErrQuota)
		rooms, peeked := testkit.Must(store.Rooms(ctx)), testkit.Must(store.Peek(ctx, "attic"))
		if !slices.Equal(rooms, []string{"attic"}) || string(peeked) != "boxes" || testkit.Must(store.Peek(ctx, "cellar")) != nil {
			t.Errorf("%s has the rooms %q, and the attic has %q", name, rooms, peeked)
		}
		attic, save, err := store.Lock(ctx, "attic")
		if err != nil || string(save.Body) != "boxes" || !save.Final {
			t.Fatalf("%s: after a peek the attic has %+v, %v", name, save, err)
		}
		if testkit.NoError(t, attic.Delete(ctx)); store.Has(ctx, "attic") {
			t.Errorf("%s has a room that was dropped", name)
		}
	}
}

func TestCopiesOutlastLaterSavesAndTheRoom(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("attic", "old")
	lock := f.lock("attic", "old", true)
	first := testkit.Must(lock.KeepCopy(t.Context(), []byte("old")))
	testkit.Must(lock.KeepCopy(t.Context(), []byte("newer")))
	testkit.NoError(t, lock.Write(t.Context(), []byte("newest")))
	testkit.NoError(t, lock.Delete(t.Context()))
	f.wantFiles("room-attic", "room-attic/before-loss-1.save", "room-attic/before-loss-2.save")
	if kept := testkit.Must(Unseal(testkit.Must(os.ReadFile(first)))); string(kept) != "old" {
		t.Errorf("the first copy has %q", kept)
	}
}
