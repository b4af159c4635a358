package netsync

// These bound what one connection may have waiting for later ticks. Past either limit the oldest items run early,
// which gains a client nothing, since it could have sent them without stamps.
const (
	maxHeldItems = 2048
	maxHeldBytes = 256 << 10
)

// A holdQueue keeps a connection's commands, messages and input in order until their ticks. They count as received
// only once they leave the queue, so no batch or save knows of them before they have run, and a client that
// reconnects sends them again.
type holdQueue struct {
	items []command
	bytes int
}

func (q *holdQueue) add(c command) { q.items, q.bytes = append(q.items, c), q.bytes+c.size }

// release passes to run, in order, the items that are due by a tick. It stops at the first error.
func (q *holdQueue) release(tick uint64, run func(command) error) (err error) {
	n := 0
	for ; n < len(q.items) && err == nil; n++ {
		c := q.items[n]
		if c.stamp.Tick > tick && len(q.items)-n <= maxHeldItems && q.bytes <= maxHeldBytes {
			break
		}
		q.bytes -= c.size
		err = run(c)
	}
	kept := copy(q.items, q.items[n:])
	clear(q.items[kept:])
	q.items = q.items[:kept]
	return err
}
