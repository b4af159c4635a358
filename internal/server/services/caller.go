package services

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// maxTries and firstPause make a call outlast an outage of half a minute, since each pause doubles.
	maxTries   = 7
	firstPause = 500 * time.Millisecond
	// maxPause caps the pause that a service can ask for with Retry-After.
	maxPause = 30 * time.Second
	// maxAtOnce is the number of requests that one service gets at a time from this server.
	maxAtOnce = 32
	// warnEvery throttles the warnings that a game can cause in every tick.
	warnEvery = 10 * time.Second
)

// A Request is one call of a game.
type Request struct {
	Service, Path string
	Key           string // the Idempotency-Key, which is the same whenever the call is repeated
	Body          []byte // JSON
}

// An Answer is what a service has said. Its Status is 0 if the service has said nothing.
type Answer struct {
	Status int
	Body   []byte
}

// A Caller makes the calls of all of a server's rooms. It is safe for concurrent use.
type Caller struct {
	transport *http.Transport
	endpoints map[string]*endpoint
	warnings  rate.Sometimes
	onFailure func()
}

// NewCaller returns a caller for services that have passed Check. It calls onFailure, on any goroutine, for each
// call that is given up or cannot be sent.
func NewCaller(services map[string]Service, onFailure func()) *Caller {
	// A transport, unlike an http.Client, follows no redirects.
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: maxAtOnce, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxAnswerBytes,
	}
	c := &Caller{transport: transport, endpoints: map[string]*endpoint{}, warnings: rate.Sometimes{Interval: warnEvery}, onFailure: onFailure}
	for name, service := range services {
		c.endpoints[name] = &endpoint{service, transport, make(chan struct{}, maxAtOnce)}
	}
	return c
}

// Close closes the connections that are kept for later calls.
func (c *Caller) Close() { c.transport.CloseIdleConnections() }

// Post makes a call, and repeats it until the answer is final or the tries are used up. It logs what goes wrong.
// It returns an error only if ctx ends first. The call has then not failed, and should be made again later.
func (c *Caller) Post(ctx context.Context, request Request, logger *slog.Logger) (Answer, error) {
	logger = logger.With("service", request.Service, "key", request.Key)
	e := c.endpoints[request.Service]
	if e == nil {
		c.warnings.Do(func() {
			logger.Warn("the game has called a service that the server does not know, and gets status 0", "add", "--service "+request.Service+"=URL")
		})
		c.onFailure()
		return Answer{}, nil
	}
	url, err := e.urlOf(request.Path)
	if err != nil {
		logger.Error("a call is not sent, and the game gets status 0", "cause", err.Error())
		c.onFailure()
		return Answer{}, nil
	}
	var last Answer
	for try, pause := 1, firstPause; ; try, pause = try+1, 2*pause {
		result := e.try(ctx, url, request)
		if result.Status != 0 {
			last = result.Answer
		}
		switch {
		case result.isFinal():
			if result.isTooLarge {
				c.warnings.Do(func() {
					logger.Warn("an answer is too large, so the game gets only its status", "limit", maxAnswerBytes)
				})
			}
			return last, nil
		case ctx.Err() != nil:
			return Answer{}, ctx.Err()
		case try == maxTries:
			logger.Error("a call has failed, and is given up", "path", request.Path, "tries", try, "status", last.Status, "cause", result.cause())
			c.onFailure()
			return last, nil
		}
		// The random part keeps calls that have failed together from coming back together.
		if !wait.Sleep(ctx, max(pause+rand.N(pause/4), min(result.retryAfter, maxPause))) {
			return Answer{}, ctx.Err()
		}
	}
}
