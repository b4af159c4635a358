package gold

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"
)

// A payment is what the game posts to the shop. Each payer's payments are numbered from 1.
type payment struct {
	Payer          string
	Number, Amount int
	Final          bool // the shop may not decline it
}

func (p payment) isDeclined() bool { return !p.Final && p.Amount%4 == 0 }

// A shop is a service that takes each payment once, by its key. It answers slowly, and sometimes fails after it has
// taken a payment.
type shop struct {
	t       testing.TB
	mutex   sync.Mutex
	byKey   map[string]payment
	byPayer map[string]map[int]payment // and then by number
	repeats int
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var p payment
	if json.NewDecoder(r.Body).Decode(&p) != nil { // The server was killed while it wrote.
		w.WriteHeader(http.StatusRequestTimeout)
		return
	}
	isNew := s.note(r.Header.Get("Idempotency-Key"), p)
	time.Sleep(rand.N(50 * time.Millisecond))
	switch {
	case isNew && p.Amount%7 == 0:
		w.WriteHeader(http.StatusServiceUnavailable)
	case p.isDeclined():
		w.WriteHeader(http.StatusPaymentRequired)
	}
}

func (s *shop) note(key string, p payment) (isNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if first, isRepeat := s.byKey[key]; isRepeat {
		if s.repeats++; first != p {
			s.t.Errorf("the key %q has come with %+v and with %+v", key, first, p)
		}
		return false
	}
	if first, isKnown := s.byPayer[p.Payer][p.Number]; isKnown {
		s.t.Errorf("a payment has come under two keys, as %+v and as %+v", first, p)
	}
	if s.byPayer[p.Payer] == nil {
		s.byPayer[p.Payer] = map[int]payment{}
	}
	s.byKey[key], s.byPayer[p.Payer][p.Number] = p, p
	return true
}

// A statement sums up one payer's payments.
type statement struct{ payments, offered, taken int }

func (s *shop) statement(payer string) (sum statement) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, p := range s.byPayer[payer] {
		if sum.payments, sum.offered = sum.payments+1, sum.offered+p.Amount; !p.isDeclined() {
			sum.taken += p.Amount
		}
	}
	return sum
}
