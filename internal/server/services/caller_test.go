package services

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

// pipes is a listener whose connections are in memory, so that virtual time works.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, isOpen := <-p; isOpen {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

// A shop is a caller with one service, which is a real HTTP server.
type shop struct {
	*Caller
	t        *testing.T
	log      testkit.Log
	requests atomic.Int32
	failures atomic.Int32
}

var grant = Request{Service: "shop", Path: "/grant", Key: "the-key", Body: []byte(`{"item":"sword"}`)}

func withShop(t *testing.T, test func(*testing.T, func(http.HandlerFunc) *shop)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, func(handler http.HandlerFunc) *shop {
			s := &shop{t: t}
			s.Caller = NewCaller(map[string]Service{"shop": {URL: "http://shop.test/secret-api/", Token: "secret-token"}}, func() { s.failures.Add(1) })
			listener := make(pipes)
			s.transport.Proxy, s.transport.DialContext = nil, listener.dial
			server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				s.requests.Add(1)
				handler(w, r)
			})}
			go func() { _ = server.Serve(listener) }() // It ends with the test.
			synctest.Wait()
			t.Cleanup(func() {
				if s.Close(); server.Close() != nil || s.log.Has("secret") {
					t.Errorf("the server has not closed, or the log shows a secret:\n%s", &s.log)
				}
			})
			return s
		})
	})
}

func (s *shop) post(request Request) Answer {
	return testkit.Must(s.Post(s.t.Context(), request, s.log.Logger()))
}

// hang answers nothing until the caller gives up.
func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestACallIsRepeatedUnchangedUntilItIsAnswered(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		var s *shop
		s = open(func(w http.ResponseWriter, r *http.Request) {
			got := []string{r.Method, r.RequestURI, r.Header.Get("Idempotency-Key"), r.Header.Get("Authorization"), r.Header.Get("Content-Type"), string(testkit.Must(io.ReadAll(r.Body)))}
			if want := `POST /secret-api/grant the-key Bearer secret-token application/json {"item":"sword"}`; strings.Join(got, " ") != want {
				t.Errorf("the service got %q", got)
			}
			switch s.requests.Load() {
			case 1:
				panic(http.ErrAbortHandler)
			case 2:
				hang(w, r)
			case 3:
				w.WriteHeader(http.StatusBadGateway)
			case 4:
				w.Header().Set("Content-Length", "100") // The answer is cut short.
			case 5:
				w.WriteHeader(http.StatusTooManyRequests)
			default:
				_, _ = io.WriteString(w, `{"ok":true}`)
			}
		})
		testkit.DeepEqual(t, s.post(grant), Answer{200, []byte(`{"ok":true}`)})
		testkit.Equal(t, s.requests.Load(), 6)
	})
}

func TestACallIsGivenUpWithinLimits(t *testing.T) {
	status := func(code int, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			if header != nil {
				w.Header().Set(header[0], header[1])
			}
			w.WriteHeader(code)
		}
	}
	for name, c := range map[string]struct {
		handler        http.HandlerFunc
		status, tries  int
		least, longest time.Duration
	}{
		"silence":       {hang, 0, 7, 100 * time.Second, 110 * time.Second},
		"a fault":       {status(500), 500, 7, 31 * time.Second, 40 * time.Second},
		"a short pause": {status(429, "Retry-After", "25"), 429, 7, 150 * time.Second, 150 * time.Second},
		"a long pause":  {status(503, "Retry-After", "4000000000"), 503, 7, 3 * time.Minute, 3 * time.Minute},
		"a refusal":     {status(402), 402, 1, 0, 0},
		"a redirect":    {status(307, "Location", "/elsewhere"), 307, 1, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
				s, start := open(c.handler), time.Now()
				testkit.Equal(t, s.post(grant).Status, c.status)
				testkit.Equal(t, int(s.requests.Load()), c.tries)
				testkit.Equal(t, s.log.Has("given up\" service=shop key=the-key"), c.tries > 1)
				testkit.Equal(t, s.failures.Load() == 1, c.tries > 1)
				if took := time.Since(start); took < c.least || took > c.longest {
					t.Errorf("the call took %v", took)
				}
			})
		})
	}
}

func TestAnEndlessAnswerKeepsItsStatus(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		})
		testkit.DeepEqual(t, s.post(grant), Answer{Status: 200})
		testkit.Contains(t, s.log.String(), "too large")
	})
}

func TestAStopLeavesACallUnanswered(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(hang)
		for _, after := range []time.Duration{time.Second, tryTimeout + firstPause/2} { // in a request, and in a pause
			ctx, cancel := context.WithTimeout(t.Context(), after)
			_, err := s.Post(ctx, grant, s.log.Logger())
			cancel()
			testkit.ErrorIs(t, err, context.DeadlineExceeded)
		}
		testkit.Equal(t, s.log.String(), "")
		testkit.Equal(t, s.failures.Load(), 0)
	})
}

func TestACallThatCannotBeSentCountsAsFailed(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(hang)
		s.post(Request{Service: "bank", Path: "/grant"})
		s.post(Request{Service: "shop", Path: "/../grant"})
		testkit.Equal(t, s.failures.Load(), 2)
	})
}

func TestCallsQueueForASlowServiceAndNoneTimesOut(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(func(http.ResponseWriter, *http.Request) { time.Sleep(tryTimeout - time.Second) })
		var calls sync.WaitGroup
		for range 3 * maxAtOnce {
			calls.Go(func() { s.post(grant) })
		}
		synctest.Wait()
		testkit.Equal(t, s.requests.Load(), maxAtOnce)
		calls.Wait()
		testkit.Equal(t, s.requests.Load(), 3*maxAtOnce)
	})
}

func TestAnUnknownServiceNamesTheFlagToAdd(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(hang)
		for range 3 {
			testkit.DeepEqual(t, s.post(Request{Service: "mail"}), Answer{})
		}
		testkit.Equal(t, s.log.Count("--service mail=URL"), 1)
	})
}

func TestAPathStaysBelowTheServicesURL(t *testing.T) {
	withShop(t, func(t *testing.T, open func(http.HandlerFunc) *shop) {
		s := open(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host+r.RequestURI) })
		for path, want := range map[string]string{"": "/", "?a=1": "/?a=1", "/a%20b/c..d?up=../x": "/a%20b/c..d?up=../x", "//other.test": "//other.test"} {
			testkit.Equal(t, string(s.post(Request{Service: "shop", Path: path}).Body), "shop.test/secret-api"+want)
		}
		for _, path := range []string{"grant", "@other.test", "http://other.test", "/..", "/a/../../b", "/%2E%2e/b", "/..%2fb", `/..\b`, "/..;/b", "/a b", "/a\r\n", "/a#b", "/%zz", "/é"} {
			if answer := s.post(Request{Service: "shop", Path: path}); answer.Status != 0 {
				t.Errorf("%q has reached %s", path, answer.Body)
			}
		}
	})
}

func TestMistakesInAServiceAreNamedWithoutItsSecrets(t *testing.T) {
	for service, want := range map[Service]string{
		{URL: "shop.test/secret"}:                      "must have the form",
		{URL: "ftp://shop.test/secret"}:                "must have the form",
		{URL: "https://:80/secret"}:                    "must have the form",
		{URL: "https://me:secret@shop.test"}:           "password",
		{URL: "https://shop.test?secret"}:              "cannot have a ?",
		{URL: "https://shop.test", Token: "secret\nx"}: "token",
	} {
		err := Check(map[string]Service{"shop": service})
		testkit.ErrorContains(t, err, "service shop", want)
		testkit.Equal(t, strings.Contains(err.Error(), "secret"), false)
	}
	testkit.ErrorContains(t, Check(map[string]Service{"my shop": {URL: "https://shop.test"}}), "name")
}
