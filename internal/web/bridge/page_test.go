package bridge

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

// emptyRoom is a game in which nothing happens.
type emptyRoom struct {
	modmsg.Game
	world *ecs.World
}

func (g emptyRoom) World() *ecs.World { return g.world }
func (emptyRoom) Player() ecs.Entity  { return ecs.None }
func (emptyRoom) Tick() uint64        { return 1 }
func (emptyRoom) TickRate() int       { return 30 }

type hostRig struct {
	t      *testing.T
	host   *Page
	runner *frontend.Driver
}

// startModule loads a folder of main.lua and one more file.
func startModule(t *testing.T, main, path, content string) hostRig {
	room := emptyRoom{world: ecs.NewWorld(ecs.Config{})}
	components.Register(room.world)
	r := hostRig{t: t, host: NewPage("en", frontend.NewHeadless(frontend.HeadlessConfig{}))}
	r.runner = frontend.NewDriver(r.host, room, "")
	t.Cleanup(r.runner.Close)
	r.load(main, path, content)
	return r
}

func (r hostRig) load(main, path, content string) {
	files := map[string][]byte{"module.json": []byte(`{"Name": "M", "TimeLimitMs": 1000}`), "scripts/main.lua": []byte(main), path: []byte(content)}
	_, err := LoadFolder(r.runner.Runner, "m", files)
	testkit.NoError(r.t, err)
}

// frame returns the values that the page would read.
func (r hostRig) frame(gestures ...Gesture) (values []any) {
	input := PageInput{Width: 800, Height: 400, Gestures: gestures}
	input.View.X, input.View.Size = 7, 10
	r.host.SetInput(input)
	r.runner.Frame(time.Millisecond)
	for tape := reader(r.host.Take()); len(tape) > 0; {
		values = append(values, tape.next())
	}
	return values
}

// at goes down through lists. A negative index counts from the end.
func at(value any, indexes ...int) any {
	for _, i := range indexes {
		list := value.([]any)
		value = list[(i+len(list))%len(list)]
	}
	return value
}

func TestAFrameFollowsWhatItsScriptsDid(t *testing.T) {
	r := startModule(t, `
		print("hi")
		Sounds:PlaySound(Sounds:GetSound("s"), Vector3.new(1, 2, 3), 0.5)
		ImGui:DrawText("text", Rect.new(1, 2, 3, 4), 9, Color.new(0, 0, 1, 0), TextAnchor.LowerRight)`, "sounds/s.wav", "bytes")
	const want = "[0 [M] [main.lua:2]: hi 1 2 sounds/s.wav 3 2 0.5 1 [1 2 3] " +
		"4 xy [[7 0 0 10 800 400 1 true]] [] [[0 [1 2 3 4] [0 0 800 400] 65280 9 8 0 text]] [[1 0 []]]]"
	if got := strings.Replace(fmt.Sprint(r.frame()), "scripts/", "", 1); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if first, second := r.host.TakeMedia(2), r.host.TakeMedia(2); string(first) != "bytes" || second != nil {
		t.Errorf("the asset is %q, and then %q", first, second)
	}
}

func TestWindowsCrossOnlyWhenTheyChange(t *testing.T) {
	const (
		main = `local b = UI:Q(UI:BuildFromUxml("ui/w.uxml"), "b") b:OnClick(function() b.text = "clicked" end)`
		uxml = `<UXML><Button name="b" text="new" /></UXML>`
	)
	r := startModule(t, main, "ui/w.uxml", uxml)
	windows := func(gestures ...Gesture) any { return at(r.frame(gestures...), -1, 0, 2) }
	button := at(windows(), 0, 4, 9, 0)
	if again := windows(); again != nil {
		t.Errorf("unchanged windows crossed again: %v", again)
	}
	click := Gesture{Kind: "click", Panel: 1, Element: ui.ID(at(button, 0).(float64))}
	if text := at(windows(click), 0, 4, 9, 0, 3); text != "clicked" {
		t.Errorf("after a click the button says %q", text)
	}
	r.load(main, "ui/w.uxml", uxml)
	if text := at(windows(), 0, 4, 9, 0, 3); text != "new" {
		t.Errorf("after a reload the button says %q", text)
	}
	if late := windows(click); late != nil {
		t.Errorf("a click on the old window has changed the new: %v", late)
	}
}

func TestStylesBecomeCSS(t *testing.T) {
	r := startModule(t, `UI:BuildFromUxml("ui/w.uxml", "w", "", "BottomCenter", "5%", 8)`, "ui/w.uxml", `<UXML><Label style="
		width: 50%; margin: 1px auto; color: rgba(255, 0, 0, 0.5); -unity-font-style: bold-and-italic; -unity-text-align: lower-center" /></UXML>`)
	window := at(r.frame(), -1, 0, 2, 0)
	if place := at(window, 1); place != "left:calc(50% + 5%);bottom:8px;translate:-50% 0;" {
		t.Errorf("the window is placed by %q", place)
	}
	css := at(window, 4, 9, 0, 6).(string)
	for _, want := range []string{";width:50%;inset:", "margin:1px auto 1px auto;", ";color:#ff000080;", "weight:bold;font-style:italic;", "center;--text-place:end;"} {
		if !strings.Contains(css, want) {
			t.Errorf("%q lacks %q", css, want)
		}
	}
}

func TestAListingHasSettingsThatJSONCanCarry(t *testing.T) {
	r := startModule(t, "", "config.json", `[{"key": "n", "label": "N", "type": "number", "value": 2, "min": 1}]`)
	testkit.NoError(t, r.runner.SetConfig("M", map[string]any{"n": 5.0}))
	r.frame()
	got, err := json.Marshal(ListModules(r.runner.Runner))
	testkit.NoError(t, err)
	const want = `"state":"running","reason":"","settings":[{"key":"n","label":"N","type":"number","value":5,"default":2,"min":1}]}]`
	if !strings.HasSuffix(string(got), want) {
		t.Errorf("got %s", got)
	}
}

func TestKeysWaitForAFrameThatReadsThem(t *testing.T) {
	page, keys := NewPage("en", nil), []frontend.Key{{Path: "<Keyboard>/w"}, {Path: "<Keyboard>/s", Down: true}}
	page.SetInput(PageInput{Input: frontend.Input{Keys: keys[:1:1]}})
	page.SetInput(PageInput{Input: frontend.Input{Keys: keys[1:]}})
	testkit.DeepEqual(t, page.Input().Keys, keys)
	testkit.Equal(t, len(page.Input().Keys), 0)
}
