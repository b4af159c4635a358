package systems

// Observer is outside code that takes part in each tick of a room: it brings in what players
// do, and looks at the outcome. The replicator and the recorder are observers.
type Observer interface {
	// Intake is called at the beginning of a tick. It may call Join, Disconnect, Reconnect,
	// Leave and Submit. A replay uses the recorded calls instead.
	Intake()
	// Observe is called at the end of a tick. It may read the world, Views, Results,
	// Notifications and Departures, and must change nothing.
	Observe()
}

// observers holds a room's observers and its modules' step. It is the inputSource of every tick that is not replayed.
type observers struct {
	sim      *Simulation
	attached []Observer
	modules  func()
}

// Attach adds an observer. Observers are called in the order in which they were attached.
func (o *observers) Attach(observer Observer) {
	mustNotBeFrozen(o.sim.world, "attach an observer")
	o.attached = append(o.attached, observer)
}

// SetModules sets the step that runs the players' own scripts, between the intake and the
// commands. The step reads the world and the views, and acts only through Submit, SetInput
// and SetAim.
func (o *observers) SetModules(step func()) { o.modules = step }

func (o *observers) readTime() { o.sim.readWallClock() }

func (o *observers) runIntake() {
	for _, observer := range o.attached {
		observer.Intake()
	}
}

func (o *observers) runModules() {
	if o.modules != nil {
		o.modules()
	}
}

func (o *observers) observe() {
	for _, observer := range o.attached {
		observer.Observe()
	}
}
