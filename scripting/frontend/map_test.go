package frontend_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/space"
)

func TestMainScriptReadsTheMap(t *testing.T) {
	run(t, `print(World:Map())`).prints("nil")
	r := newRig(t, frontend.HeadlessConfig{})
	testkit.NoError(t, testkit.Must(r.game.Maps().New(9, 4, space.MapOptions{})).SetSolid(1, 2, true))
	testkit.NoError(t, r.Add(build(t, "M", `print(World:Map().width .. tostring(World:Map():IsSolid(1, 2)))`), nil))
	r.frames(1)
	r.prints("9true")
}
