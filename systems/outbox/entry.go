package outbox

import (
	"time"

	"github.com/tickwire/tickwire/ecs"
)

// Entry is one thing that waits to leave a room. It never changes, so any goroutine may read it.
type Entry struct {
	Key    Key
	Action Action
}

// Action is a Create, a Move, a Score, a Call, a Ban or a Release.
type Action interface {
	append(dst []byte) []byte
}

// Create starts a room. It comes before the moves of the room's players.
type Create struct {
	Room, Kind string
	Options    ecs.Fields
	Players    int // how many players are invited
}

// Move sends a player who has left to another room. It comes after the Release of the player's account.
type Move struct {
	Player            ecs.Entity // what the player was in the room that it has left
	Account, Identity string
	To                string // a room's name, "*" or "*KIND"
	Data              any    // for Moved.Data; values as Emit takes them, without entities
	Invited           bool   // the player may enter although the room is not open
}

// Moved says where a joining player comes from. No client can forge it.
type Moved struct {
	From string // the name of the room that moved the player
	Data any    // what that room gave to Move
}

// Mode says what a leaderboard does with a new score.
type Mode uint8

// These are the modes.
const (
	Best   Mode = iota // keep the highest score
	Lowest             // keep the lowest score, and rank the lowest first
	Sum                // add the scores up
	Last               // keep the latest score
)

// Modes has the name of each Mode.
var Modes = []string{"best", "lowest", "sum", "last"}

func (m Mode) String() string { return Modes[m] }

// Score submits a score to a leaderboard.
type Score struct {
	Board         string
	Account, Name string // Name is the player's, for the board to show
	Score         float64
	Mode          Mode
}

// Call posts JSON to a service. It stays in the outbox until it is answered.
type Call struct {
	Service, Path  string
	Body           []byte // JSON
	IdempotencyKey string
	Reply          Reply
}

// Reply names the command that gets a service's answer. The zero value asks for no reply.
type Reply struct {
	Command string
	With    ecs.Fields // parameters for the command, which the answer cannot override
}

// Ban keeps an account out of every room.
type Ban struct {
	Account, Name string // Name is the player's, for the operator
	Reason        string
	Until         int64 // in Unix milliseconds; 0 for good
}

// Refusal is what the account's player is told at each attempt to join.
func (b Ban) Refusal() string {
	refusal := "you are banned"
	if b.Until != 0 {
		refusal += " until " + time.UnixMilli(b.Until).UTC().Format("2006-01-02 15:04:05 MST")
	}
	if b.Reason != "" {
		refusal += ": " + b.Reason
	}
	return refusal
}

// Holding is an account that a room holds, with its profile.
type Holding struct {
	Account, Name string // Name is the player's, for the operator
	Hold          string // the token under which the room has claimed the account
	Profile       []byte // empty if the stored profile is to stay as it is
}

// Release stores an account's last profile, and ends the room's hold on the account.
type Release Holding

// Batch is what a server delivers once it has stored the save that was copied at the same moment.
type Batch struct {
	Entries  []Entry   // in the order in which they were made
	Holdings []Holding // of the seated players
}

// Board is a leaderboard that a room's objects show.
type Board struct {
	Name     string
	Size     int      // how many rows the largest of those objects wants
	Accounts []string // the accounts whose ranks they want, sorted
}

// Standings is the state of a Board.
type Standings struct {
	Names  []string // the first rows
	Scores []float64
	Ranks  map[string]int // by account, from 1; an account that is missing has rank 0
}
