package netsync_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
)

// documentedFrames returns the frames of the worked example, as strings of bits.
func documentedFrames(g *game) (frames []string) {
	page, err := os.ReadFile("../docs/protocol.md")
	testkit.NoError(g.T, err)
	for _, block := range regexp.MustCompile("(?s)```frame(.*?)```").FindAllStringSubmatch(string(page), -1) {
		var bits strings.Builder
		for line := range strings.Lines(block[1]) {
			data, _, _ := strings.Cut(line, "  ")
			for _, token := range strings.Fields(data) {
				if digits, isByte := strings.CutPrefix(token, "0x"); isByte {
					n, err := strconv.ParseUint(digits, 16, 8)
					testkit.NoError(g.T, err)
					token = fmt.Sprintf("%08b", n)
				}
				bits.WriteString(token)
			}
		}
		frames = append(frames, bits.String())
	}
	return frames
}

func TestTheDocumentedExampleIsWhatTravels(t *testing.T) {
	g := plainGame(t)
	p := g.Connect(netsync.Request{Name: "Al"})
	g.Step(1)
	g.Stall(p)
	e := g.Spawn(net{}, position{X: 1})
	g.Step(1)
	g.Builtins().Position.Get(e).X = 1.05
	g.Step(1)

	frames := append([][]byte{wire.Hello{Room: "main", Name: "Al"}.Append(nil)}, p.Frames()...)
	var want []string
	for _, frame := range append(frames, wire.Ack{Tick: g.Now().Number}.Append(nil)) {
		want = append(want, strings.NewReplacer("[", "", "]", "", " ", "").Replace(fmt.Sprintf("%08b", frame)))
	}
	testkit.DeepEqual(t, documentedFrames(g), want)
}
