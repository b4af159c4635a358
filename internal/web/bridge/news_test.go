package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/tickwire/tickwire/client"
)

func TestEventsKeepTheirOrder(t *testing.T) {
	var news News
	news.Notification(client.Notification{Name: "died", Entity: 9, Data: map[string]any{"score": 3.0}})
	news.Outcome(1, nil)
	news.Outcome(2, client.ErrNotSent)
	news.Status(client.Resumed)
	news.Rollback(client.Rollback{Tick: 40, Undone: []client.Command{{Name: "buy", Params: map[string]any{"n": 2.0}}}})
	news.Closed(client.ErrClosed)

	want := []any{
		5.0, "died", 9.0, map[any]any{"score": 3.0},
		6.0, 1.0, nil, nil,
		6.0, 2.0, "not-sent", client.ErrNotSent.Error(),
		7.0, "resumed",
		10.0, 40.0, false, 1.0, "buy", map[any]any{"n": 2.0},
		8.0, "closed", client.ErrClosed.Error(),
	}
	var got []any
	for r := reader(news.Take()); len(r) > 0; {
		got = append(got, r.next())
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestErrorsGetTheCodesOfTheModule(t *testing.T) {
	for _, c := range []struct {
		err          error
		code, reason string
	}{
		{fmt.Errorf("joining: %w", &client.ServerError{Code: client.CodeFull, Reason: "no seat"}), "full", "no seat"},
		{client.ErrOutcomeUnknown, "unknown", client.ErrOutcomeUnknown.Error()},
		{errors.New("no route"), "failed", "no route"},
	} {
		if code, reason := Explain(c.err); code != c.code || reason != c.reason {
			t.Errorf("%v is explained as %q, %q; want %q, %q", c.err, code, reason, c.code, c.reason)
		}
	}
}
