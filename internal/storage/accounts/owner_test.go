package accounts

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func oneServerBecomesTheOwner(t *testing.T, location string) {
	db, never := openNode(t, location), func(Owner) bool { return false }
	var starting sync.WaitGroup
	var refused atomic.Int32
	for n := range 4 {
		starting.Go(func() {
			if errors.Is(db.SetOwner(t.Context(), Owner{Key: fmt.Sprint(n)}, never), ErrNotOwner) {
				refused.Add(1)
			}
		})
	}
	starting.Wait()
	testkit.Equal(t, refused.Load(), 3)

	next := Owner{Game: "keep", Saves: "the folder \xff"}
	testkit.ErrorIs(t, db.CheckOwner(t.Context(), next), ErrNotOwner)
	testkit.NoError(t, db.SetOwner(t.Context(), next, func(Owner) bool { return true }))
	testkit.NoError(t, errors.Join(db.SetOwner(t.Context(), next, never), db.CheckOwner(t.Context(), next)))
}
