package backend_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
)

func TestClientsDownloadTheGamesModulesInTurn(t *testing.T) {
	picture := make([]byte, 200<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture) // it cannot fail
	m := newModule(t, "Big", echo, picture)
	serve(t, backend.Config{Modules: []*module.Module{m}, Game: "arena"}, func(s *server) {
		for i := range 20 {
			offer := take[modmsg.Offer](s.join(fmt.Sprint(i)))[0]
			testkit.Equal(s.T, fmt.Sprint(offer), fmt.Sprintf("{arena xy listed [{Big %s %d true}]}", m.Hash(), len(m.Pack())))
		}
		for _, p := range s.players {
			for offset := 0; offset < len(m.Pack()); offset += modmsg.MaxChunkBytes {
				p.tell(modmsg.Fetch{Hash: m.Hash(), Offset: offset})
			}
			p.tell(modmsg.Fetch{Hash: m.Hash(), Offset: len(m.Pack()) + 1})
			p.tell(modmsg.Fetch{Hash: strings.Repeat("0", 64)})
		}
		s.Step(1)
		testkit.Equal(s.T, len(s.players[15].heard), 1)
		testkit.Equal(s.T, len(s.players[16].heard), 0)
		s.Step(1)
		testkit.Equal(s.T, len(s.players[19].heard), 1)
		s.Step(10)
		for _, p := range s.players {
			var packed []byte
			for _, chunk := range take[modmsg.Chunk](p) {
				testkit.Equal(s.T, chunk.Offset, len(packed))
				packed = append(packed, chunk.Bytes...)
			}
			testkit.Equal(s.T, bytes.Equal(packed, m.Pack()), true)
		}
	})
}

func TestChangedModulesAreOfferedAgain(t *testing.T) {
	version := func(text string) []*module.Module { return []*module.Module{newModule(t, "M", ticker(text), nil)} }
	serve(t, backend.Config{Modules: version("old")}, func(s *server) {
		p := s.join("ann")
		s.host.SetModules(version("old"))
		p.run(ticker("old"))
		testkit.Equal(s.T, len(take[modmsg.Offer](p)), 1)

		s.host.SetModules(version("new"))
		testkit.Equal(s.T, p.lastTick(), "old")
		testkit.Equal(s.T, take[modmsg.Offer](p)[0].Modules[0].Hash, version("new")[0].Hash())
		testkit.Contains(s.T, p.try(ticker("old")), "differs")
		p.run(ticker("new"))
	})
}
