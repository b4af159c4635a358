package testkit

import (
	"log/slog"
	"strings"
	"sync"
)

// A Log collects what a logger or a process writes. It is safe for concurrent use, and its
// zero value is ready.
type Log struct {
	mutex sync.Mutex
	text  strings.Builder
}

// Logger returns a logger that writes text to the log, from the level Info up.
func (l *Log) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *Log) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

// Has reports whether the log contains the text.
func (l *Log) Has(text string) bool { return strings.Contains(l.String(), text) }

// Count returns how often the log contains the text.
func (l *Log) Count(text string) int { return strings.Count(l.String(), text) }
