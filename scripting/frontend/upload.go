package frontend

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

const (
	// uploadSpacing counts from the server's answer, so that delays cannot bunch uploads.
	uploadSpacing = time.Second
	// maxEarlyTables bounds what a server.lua's top level sends before it has loaded.
	maxEarlyTables = 256
)

// link is the way of Reflex modules to the server: one upload at a time, the newest next.
type link struct {
	waiting, sent *version
	number        uint32 // of the latest upload
	early         []any  // the tables that sent has sent
	notBefore     time.Duration
	mustStop      bool
}

func (l *link) carries(e *entry) bool {
	return l.waiting != nil && l.waiting.entry == e || l.sent != nil && l.sent.entry == e
}

// withdraw drops a module's uploads, and reports whether the server already has one.
func (l *link) withdraw(e *entry) (uploaded bool) {
	if l.waiting != nil && l.waiting.entry == e {
		l.waiting = nil
	}
	if uploaded = l.sent != nil && l.sent.entry == e; uploaded {
		l.sent = nil
	}
	return uploaded
}

func (r *Runner) queueUpload(v *version) {
	if old := r.link.waiting; old != nil {
		old.entry.supersede(v.entry)
	}
	r.link.waiting = v
}

// upload sends what is due. What the game cannot take now is tried in the next frame.
func (r *Runner) upload() {
	l := &r.link
	if l.mustStop {
		l.mustStop = r.send(modmsg.Stop{}) != nil
	}
	if l.mustStop || l.waiting == nil || l.sent != nil || r.now < l.notBefore {
		return
	}
	m := l.waiting.module
	if r.send(modmsg.Start{Instance: l.number + 1, Name: m.Name, Source: m.Server, Config: l.waiting.config}) == nil {
		l.sent, l.waiting, l.early = l.waiting, nil, nil
		l.number, l.notBefore = l.number+1, r.now+uploadSpacing
	}
}

// stopServerHalf ends whatever the server runs or loads for this player.
func (r *Runner) stopServerHalf() {
	r.link.mustStop = true
	r.uploadAgain()
}

// uploadAgain queues the newest version that the server has lost.
func (r *Runner) uploadAgain() {
	l := &r.link
	if l.sent != nil && l.waiting != nil {
		l.sent.entry.supersede(l.waiting.entry)
	}
	l.waiting, l.sent = cmp.Or(l.waiting, l.sent), nil
	if in := r.reflexInstance(); in != nil {
		in.number, l.waiting = 0, cmp.Or(l.waiting, in.version)
	}
}

func (r *Runner) reflexInstance() *instance {
	for in := range r.running() {
		if in.module.IsReflex {
			return in
		}
	}
	return nil
}

// answered returns the upload that an answer is about, or nil if that has been given up.
func (r *Runner) answered(number uint32) (v *version) {
	if l := &r.link; l.sent != nil && number == l.number {
		v, l.sent, l.notBefore = l.sent, nil, r.now+uploadSpacing
	}
	return v
}

func (r *Runner) serverStarted(number uint32) {
	v := r.answered(number)
	if v == nil {
		return
	}
	if old := r.reflexInstance(); old != nil {
		old.entry.stop()
		old.entry.supersede(v.entry)
	}
	v.entry.stop()
	r.start(v, number)
	for _, table := range r.link.early {
		v.entry.running.receive(table)
	}
	r.link.early = nil
}

func (r *Runner) serverRefused(number uint32, reason string) {
	v := r.answered(number)
	if v == nil {
		return
	}
	if old := r.reflexInstance(); old != nil && old.number == 0 {
		if old.version == v {
			old.entry.stop()
		} else {
			r.uploadAgain()
		}
	}
	r.refuse(v.entry, reason)
}

func (r *Runner) serverStopped(number uint32, reason string) {
	if in := r.reflexInstance(); in != nil && in.number == number {
		in.entry.stop()
		in.entry.ended, in.entry.reason = Stopped, cut(reason)
		r.say(in.entry.name, "stopped: %s", in.entry.reason)
	} else {
		r.serverRefused(number, reason)
	}
}

func (r *Runner) serverTable(m modmsg.Table) {
	l := &r.link
	if in := r.reflexInstance(); in != nil && in.number == m.Instance {
		in.receive(m.Data)
	} else if l.sent != nil && l.number == m.Instance && len(l.early) < maxEarlyTables {
		l.early = append(l.early, m.Data)
	}
}
