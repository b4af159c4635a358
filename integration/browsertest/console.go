package browsertest

import (
	"cmp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// console collects what a page writes to the browser's console.
type console struct {
	mutex  sync.Mutex
	faults []string // these fail the test
	others []string // these are shown if the test has failed
}

func (c *console) hear(event any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		c.faults = append(c.faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *log.EventEntryAdded:
		line := e.Entry.Text + " " + e.Entry.URL
		if strings.Contains(line, "Content Security Policy") {
			c.faults = append(c.faults, line)
		} else {
			c.others = append(c.others, line)
		}
	case *runtime.EventConsoleAPICalled:
		var words []string
		for _, argument := range e.Args {
			words = append(words, cmp.Or(argument.Description, string(argument.Value)))
		}
		c.others = append(c.others, strings.Join(words, " "))
	}
}

func (c *console) hasFault() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.faults) > 0
}

func (c *console) report(t testing.TB) {
	for _, fault := range c.takeFaults() {
		t.Errorf("in the page: %s", fault)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if t.Failed() && len(c.others) > 0 {
		t.Logf("the page's console:\n%s", strings.Join(c.others, "\n"))
	}
}

func (c *console) takeFaults() (faults []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	faults, c.faults = c.faults, nil
	return faults
}

// TakeFaults returns the page's uncaught exceptions and Content-Security-Policy violations so far, for a test that
// expects some. The returned faults no longer fail the test.
func (p *Page) TakeFaults() []string { return p.console.takeFaults() }
