package bridge

import (
	"github.com/tickwire/tickwire/client/shown"
)

// ShownNews collects the changes of what a client shows, for a game with predicted rules. js/src/shown.js
// reads them.
type ShownNews struct {
	news    News
	version uint64
}

// Moved has the page forget what it has been shown of the last room.
func (s *ShownNews) Moved() {
	s.news.Take()
	s.news.begin(itemMoved)
	s.news.mirrors = nil
}

// Take returns the records for what has changed in a view since the last call. They are valid until the next call.
func (s *ShownNews) Take(view *shown.View) []byte {
	n := &s.news
	if version := view.Version(); version != s.version {
		s.version = version
		n.changes(view)
	} else {
		for _, m := range n.mirrors {
			if m != nil && (m.component.Name() == "Position" || m.component.Name() == "Shape") {
				m.update()
			}
		}
	}
	n.begin(itemShown)
	n.Number(view.Tick())
	return n.Take()
}
