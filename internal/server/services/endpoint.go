package services

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	tryTimeout     = 10 * time.Second
	maxAnswerBytes = 64 << 10
)

// An endpoint sends single requests to one service.
type endpoint struct {
	Service
	transport http.RoundTripper
	slots     chan struct{} // holds a value for each request that is under way
}

// A result is the outcome of one request.
type result struct {
	Answer
	err        error         // why the answer is missing or incomplete
	isTooLarge bool          // the answer's body has been dropped
	retryAfter time.Duration // the pause that the service has asked for
}

// isFinal reports whether repeating the request would be pointless.
func (r result) isFinal() bool {
	return r.err == nil && r.Status < 500 && r.Status != http.StatusRequestTimeout && r.Status != http.StatusTooManyRequests
}

func (r result) cause() string {
	if r.err != nil {
		return r.err.Error()
	}
	return http.StatusText(r.Status)
}

// try sends one request. The wait for a slot does not count towards the request's timeout.
func (e *endpoint) try(ctx context.Context, url string, call Request) result {
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	case <-ctx.Done():
		return result{err: ctx.Err()}
	}
	ctx, cancel := context.WithTimeout(ctx, tryTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(call.Body))
	if err != nil {
		return result{err: err}
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"tickwire"}, "Idempotency-Key": {call.Key},
	}
	if e.Token != "" {
		request.Header.Set("Authorization", "Bearer "+e.Token)
	}
	response, err := e.transport.RoundTrip(request)
	if err != nil {
		return result{err: err}
	}
	defer response.Body.Close()
	return readResult(response)
}

func readResult(response *http.Response) (r result) {
	r.Status = response.StatusCode
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		r.retryAfter = time.Duration(seconds) * time.Second
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if r.err, r.isTooLarge = err, len(body) > maxAnswerBytes; err == nil && !r.isTooLarge {
		r.Body = body
	}
	return r
}
