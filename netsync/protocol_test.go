package netsync_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
)

// documentedFrames returns the frames of the worked example, as strings of bits.
func documentedFrames(g *game) (frames []string) {
	page, err := os.ReadFile("../docs/protocol.md")
	g.must(err)
	for _, block := range regexp.MustCompile("(?s)```frame(.*?)```").FindAllStringSubmatch(string(page), -1) {
		var bits strings.Builder
		for line := range strings.Lines(block[1]) {
			data, _, _ := strings.Cut(line, "  ")
			for _, token := range strings.Fields(data) {
				if digits, isByte := strings.CutPrefix(token, "0x"); isByte {
					n, err := strconv.ParseUint(digits, 16, 8)
					g.must(err)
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
	p := g.connect(netsync.Request{Name: "Al"})
	g.step(1)
	g.stall(p)
	e := g.spawn(net{}, position{X: 1})
	g.step(1)
	g.Builtins().Position.Get(e).X = 1.05
	g.step(1)

	frames := append([][]byte{wire.Hello{Room: "main", Name: "Al"}.Append(nil)}, p.Frames()...)
	var want []string
	for _, frame := range append(frames, wire.Ack{Tick: g.Now().Number}.Append(nil)) {
		want = append(want, strings.NewReplacer("[", "", "]", "", " ", "").Replace(fmt.Sprintf("%08b", frame)))
	}
	equal(t, documentedFrames(g), want)
}
