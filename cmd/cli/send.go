package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/systems"
)

// parseRequest reads 'NAME JSON'. A command without parameters needs no JSON.
func parseRequest(text string) (systems.Request, error) {
	name, params := cutWord(text)
	if name == "" || strings.Contains(name, "{") {
		return systems.Request{}, errors.New("a command's name and a space must come before the JSON")
	}
	fields, err := parseObject("parameters", params)
	return systems.Request{Name: name, Params: fields}, err
}

// plannedSend is a command that a simulated player sends in some tick.
type plannedSend struct {
	tick, player int // both count from 1
	request      systems.Request
}

// parsePlannedSend reads 'TICK PLAYER NAME JSON' for a run of that many ticks and players.
func parsePlannedSend(text string, ticks, players int) (send plannedSend, err error) {
	tick, rest := cutWord(text)
	player, rest := cutWord(rest)
	if send.tick, err = parseOrdinal(tick, "tick", ticks); err != nil {
		return send, err
	}
	if send.player, err = parseOrdinal(player, "player", players); err != nil {
		return send, err
	}
	send.request, err = parseRequest(rest)
	return send, err
}

func parseOrdinal(word, noun string, count int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil {
		return 0, fmt.Errorf("%q is not a %s's number; the form is 'TICK PLAYER NAME JSON'", word, noun)
	}
	if n < 1 || n > count {
		return 0, fmt.Errorf("there is no %[1]s %[2]d: %[1]ss count from 1, and --%[1]ss is %[3]d", noun, n, count)
	}
	return n, nil
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}
