package scratch

import "testing"

func TestResetReleasesOnlyALargeBufferThatWasMostlyEmpty(t *testing.T) {
	for _, c := range []struct{ used, capacity, kept int }{{0, keep, keep}, {keep, 8 * keep, 8 * keep}, {keep - 1, 8 * keep, 0}} {
		if got := Reset(make([]byte, c.used, c.capacity)); len(got) != 0 || cap(got) != c.kept {
			t.Errorf("%+v: got length %d and capacity %d", c, len(got), cap(got))
		}
	}
}
