package frontend

import (
	"cmp"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

const (
	// uploadSpacing is the least time between uploads. It counts from the server's answer, so that
	// network delays cannot bunch uploads together.
	uploadSpacing = time.Second
	// maxEarlyTables bounds the tables that a server.lua may send before its top level has ended.
	maxEarlyTables = 256
)

// An uploadQueue sends server.lua scripts to the server, one at a time. At most one version waits to be sent,
// and a newer version replaces it.
type uploadQueue struct {
	waiting, sent *version
	number        uint32 // the instance number of the latest upload
	early         []any  // the tables that the uploaded script has sent while loading
	stall         string // the server's notice that the top level of the uploaded script does not end
	notBefore     time.Duration
	mustStop      bool
}

func (q *uploadQueue) contains(e *entry) bool {
	return q.waiting != nil && q.waiting.entry == e || q.sent != nil && q.sent.entry == e
}

// withdraw drops a module's uploads, and reports whether one of them had already been sent.
func (q *uploadQueue) withdraw(e *entry) (uploaded bool) {
	if q.waiting != nil && q.waiting.entry == e {
		q.waiting = nil
	}
	if uploaded = q.sent != nil && q.sent.entry == e; uploaded {
		q.sent = nil
	}
	return uploaded
}

// hear notes a console line which says that the uploaded script's top level does not end.
func (q *uploadQueue) hear(m modmsg.Console) {
	if q.sent != nil && strings.HasSuffix(m.Line, modmsg.StallNotice) {
		q.stall = truncate(modscript.Printable(m.Line))
	}
}

func (r *Runner) queueUpload(v *version) {
	if old := r.uploads.waiting; old != nil {
		old.entry.supersede(v.entry)
	}
	r.uploads.waiting = v
}

// upload sends a pending stop or upload. If the connection refuses it, the next frame tries again.
func (r *Runner) upload() {
	q := &r.uploads
	if q.sent != nil && q.stall != "" && q.waiting != nil {
		r.stopServerScript() // The answer to the upload may never come.
	}
	if q.mustStop {
		q.mustStop = r.send(modmsg.Stop{}) != nil
	}
	if q.mustStop || q.waiting == nil || q.sent != nil || r.now < q.notBefore {
		return
	}
	m := q.waiting.module
	if r.send(modmsg.Start{Instance: q.number + 1, Name: m.Name, Source: m.Server, Config: q.waiting.config}) == nil {
		q.sent, q.waiting, q.early, q.stall = q.waiting, nil, nil, ""
		q.number, q.notBefore = q.number+1, r.now+uploadSpacing
	}
}

// stopServerScript ends whatever the server runs or loads for this player.
func (r *Runner) stopServerScript() {
	r.uploads.mustStop = true
	r.uploadAgain()
}

// uploadAgain is called when the server has lost or will stop the player's server.lua. It queues the newest
// version for upload: the version that is waiting, or else the version last sent, or else the running version.
func (r *Runner) uploadAgain() {
	q := &r.uploads
	if q.sent != nil && q.waiting != nil {
		q.sent.entry.supersede(q.waiting.entry)
	}
	q.waiting, q.sent = cmp.Or(q.waiting, q.sent), nil
	if in := r.reflexInstance(); in != nil {
		in.number, q.waiting = 0, cmp.Or(q.waiting, in.version)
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

// answered returns the upload that the server has answered, or nil if that upload was withdrawn.
func (r *Runner) answered(number uint32) (v *version) {
	if q := &r.uploads; q.sent != nil && number == q.number {
		v, q.sent, q.notBefore = q.sent, nil, r.now+uploadSpacing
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
	for _, table := range r.uploads.early {
		v.entry.running.receive(table)
	}
	r.uploads.early = nil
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
		in.entry.outcome = outcome{ended: Stopped, reason: truncate(reason)}
		r.report(in.entry.name, "stopped: %s", in.entry.reason)
	} else {
		r.serverRefused(number, reason)
	}
}

func (r *Runner) serverTable(m modmsg.Table) {
	q := &r.uploads
	if in := r.reflexInstance(); in != nil && in.number == m.Instance {
		in.receive(m.Data)
	} else if q.sent != nil && q.number == m.Instance && len(q.early) < maxEarlyTables {
		q.early = append(q.early, m.Data)
	}
}
