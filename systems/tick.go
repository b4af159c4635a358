package systems

// An inputSource supplies what a tick takes from outside the rules. That is the observers
// in a live room, and a Replayer in a replay.
type inputSource interface {
	readTime()
	runIntake()
	runModules()
}

// Tick advances the room by one tick. A rule that fails is logged and the tick goes on.
// Tick returns the first such error, and the room stays usable.
func (r *Room) Tick() error { return r.tick(&r.observers) }

func (r *Room) tick(source inputSource) error {
	if err := r.checkCanTick(); err != nil {
		return err
	}
	defer r.activity.end()
	r.notifier.clearDelivered()
	r.beginTick(source.readTime)
	r.inputs.markTick()
	r.outbox.discardIfUnserved()

	source.runIntake()
	r.membership.expireDisconnected()
	r.endStep("(intake)")

	// Modules and commands get the last tick's views, unless those may be out of date.
	if r.playerViews.stale {
		r.updateViews()
		r.notifier.despawned.noteDropped(r.roster.seated)
	}
	r.inputs.markModules()
	source.runModules()
	r.inputs.markEnd()
	r.steering.apply()
	r.endStep("(modules)")

	r.runCommands()
	r.runSystems()
	r.runEvents()
	r.accounts.releaseIfClosed()

	r.updateViews()
	r.notifier.deliver()
	r.rewinding.recordPositions()
	r.endStep("(views)")

	r.observers.observe()
	r.endStep("(observers)")

	r.playerViews.views.Flush()
	r.requests.finishTick()
	r.membership.finishTick()
	return r.endTick()
}

func (r *Room) updateViews() {
	r.notifier.noteLastSightings()
	r.playerViews.update()
}
