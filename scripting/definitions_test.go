package scripting_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/space"
)

// A defined is a member as an editor reads it from the definitions.
type defined struct {
	class, name, doc string
	isMethod         bool
}

var (
	classLine  = regexp.MustCompile(`^---@class (\w+)`)
	fieldLine  = regexp.MustCompile(`^---@field (\w+)\?? [^#]*(?:# (.*))?`)
	methodLine = regexp.MustCompile(`^function \w+:(\w+)\(`)
	globalLine = regexp.MustCompile(`^(\w+) = \{\}`)
)

// readDefinitions returns the members, and the description of each global.
func readDefinitions(text string) (members []defined, globals map[string]string) {
	globals = map[string]string{}
	var class, classDoc, doc string
	for line := range strings.SplitSeq(text, "\n") {
		if m := classLine.FindStringSubmatch(line); m != nil {
			class, classDoc = m[1], doc
		} else if m := fieldLine.FindStringSubmatch(line); m != nil {
			members = append(members, defined{class, m[1], m[2], false})
		} else if m := methodLine.FindStringSubmatch(line); m != nil {
			members = append(members, defined{class, m[1], doc, true})
		} else if m := globalLine.FindStringSubmatch(line); m != nil {
			globals[m[1]] = classDoc
		} else if !strings.HasPrefix(line, "---@") {
			doc = strings.TrimPrefix(line, "---")
		}
	}
	return members, globals
}

func TestTheManualNamesEveryMemberOfTheGameAPI(t *testing.T) {
	text := manual(t)
	members, globals := readDefinitions(strings.Split(scripting.Definitions(), "---A built-in component.")[0])
	for _, m := range members {
		if m.class == "Entity" && m.doc == "" {
			continue // a component
		}
		want := `[.:` + "`" + `]` + m.name + `\b|\b` + m.name + ` =`
		if _, isGlobal := globals[m.class]; isGlobal {
			want = `(\b` + m.class + "[.:]|`:?)" + m.name + `\b`
		}
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("docs/lua.md lacks %s.%s", m.class, m.name)
		}
	}
	if len(members) == 0 {
		t.Error("no members were found")
	}
}

func TestModuleDefinitionsAreLuaAndGiveEveryMemberASide(t *testing.T) {
	text := scripting.ModuleDefinitions()
	testkit.NoError(t, scripting.CheckSyntax(scripting.Source{Name: "tickwire.lua", Text: text}))
	members, _ := readDefinitions(text)
	side, seen := regexp.MustCompile(`^(Both halves|main\.lua only|server\.lua only)\.`), map[string]bool{}
	for _, m := range members {
		if !side.MatchString(m.doc) {
			t.Errorf("%s.%s has no side: %q", m.class, m.name, m.doc)
		}
	}
	for _, class := range regexp.MustCompile(`(?m)^---@class \w+`).FindAllString(text, -1) {
		if seen[class] {
			t.Errorf("%q is there twice", class)
		}
		seen[class] = true
	}
}

// probe holds the tables globals and members against the half that it runs in. A
// method is called without its object, so that it does nothing but say what is wrong.
const probe = `
local wrong, count = {}, 0
local function expect(ok, what) if not ok then wrong[#wrong + 1] = what end end
for name, has in pairs(globals) do expect((_G[name] ~= nil) == has, "the global " .. name) end
for name in pairs(_G) do expect(globals[name] ~= nil or not name:find("^%u"), name .. " is not defined") end

local me = Agents:GetLocalAgent()
local objects = {
  AgentView = me, AgentHealth = me.Health, AgentMovement = me.Movement, AgentAim = me.Aim, Entity = me.Entity,
  Store = World:Store("main"), Map = World:Map(), Subscription = Scheduler:Schedule(9, print),
}
if UI then
  objects.VisualElement, objects.Style = UI:CreateLabel(), UI:CreateLabel().style
  objects.Tweener = objects.VisualElement:ScheduleAnimation({})
  objects.Camera, objects.Texture = Cameras.Main, Cameras:CreateCamera().OutputTexture
  objects.InputAction, objects.ImGuiWindow = InputActions:FindAction("A"), ImGui:AddImGuiWindow(1, "", Rect.new())
end
for _, m in ipairs(members) do
  local class, name, isMethod, has = table.unpack(m)
  local object = objects[class] or _G[class]
  if object then
    local ok, why = pcall(function() local member = object[name] if isMethod then member() end end)
    if not ok and globals[class] and why:find("has no member") then ok = pcall(function() return object.new()[name] end) end
    local bound = ok and not isMethod or not ok and why:find("with a colon") ~= nil
    expect(has and bound or not has and not ok and why:find("only available in"), class .. "." .. name)
  else
    expect(not has, "no sample of " .. class)
  end
  count = count + 1
end
print("probed " .. count .. ": " .. (#wrong == 0 and "all fit" or table.concat(wrong, ", ", 1, math.min(#wrong, 10))))
`

// probeFor returns the probe for the half that lacks what is marked as the other's.
func probeFor(other string) (script string, count int) {
	members, globals := readDefinitions(scripting.ModuleDefinitions())
	has := func(doc string) bool { return !strings.HasPrefix(doc, other+" only.") }
	var out strings.Builder
	out.WriteString("local globals, members = {\n")
	for name, doc := range globals {
		fmt.Fprintf(&out, "%s = %t,\n", name, has(doc))
	}
	out.WriteString("}, {\n")
	unbound := regexp.MustCompile(`(?m)(?:A built-in component\.\n---@class (\w+))`).FindAllStringSubmatch(scripting.ModuleDefinitions(), -1)
	skipped := map[string]bool{"SendOptions": true, "Filter": true, "SearchOptions": true, "PathOptions": true, "AnimationOptions": true, "RayHit": true} // plain tables
	for _, component := range unbound {
		skipped[component[1]] = true
	}
	for _, m := range members {
		if !skipped[m.class] {
			fmt.Fprintf(&out, "{ %q, %q, %t, %t },\n", m.class, m.name, m.isMethod, has(m.doc))
			count++
		}
	}
	return out.String() + "}\n" + probe, count
}

func TestModuleDefinitionsAreWhatEachHalfBinds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		main, count := probeFor("server.lua")
		server, _ := probeFor("main.lua")
		console := runModule(t, fstest.MapFS{
			"module.json":        {Data: []byte(`{"Name": "probe", "IsReflex": true, "TimeLimitMs": 1000}`)},
			"inputs.json":        {Data: []byte(`{"Actions": [{"Name": "A", "Binding": {"Path": "<Keyboard>/a"}}]}`)},
			"scripts/main.lua":   {Data: []byte(main)},
			"scripts/server.lua": {Data: []byte(server)},
		})
		for _, file := range []string{"main", "server"} {
			if !regexp.MustCompile(fmt.Sprintf(`%s\.lua:\d+\]: probed %d: all fit`, file, count)).MatchString(console) {
				t.Errorf("%s.lua differs from the definitions:\n%s", file, console)
			}
		}
	})
}

// runModule runs both halves for a player with an agent, and returns their console.
func runModule(t *testing.T, files fstest.MapFS) string {
	m, err := module.LoadFS(files, "probe")
	testkit.NoError(t, err)
	g := start(t, `World:OnStart(function() World:NewMap(1, 1) end)
		Players:OnJoin(function(p) World:Spawn({ NetComponent = {}, Agent = {}, Position = {}, Owner = { player = p } }) end)`)
	link := &directLink{game: g, player: g.join("author")}
	host := frontend.NewHeadless(frontend.HeadlessConfig{})
	runner := frontend.NewDriver(host, link, "")
	defer g.ticks(1) // The server then reads the Stop, and ends its script.
	defer runner.Close()
	link.client, link.inbox = runner, []wire.Delivery{{Player: link.player}}
	backend.New(g.Room.Room, link, backend.Config{Uploads: backend.Any})
	testkit.NoError(t, runner.Add(m, nil))
	for range 100 {
		g.ticks(1)
		runner.Frame(time.Second / 30)
		synctest.Wait() // for the server's compiler
	}
	return strings.Join(host.Console(), "\n")
}

// A directLink stands where a connection would: its replica is the room's own world.
type directLink struct {
	game   *game
	player ecs.Entity
	client *frontend.Driver
	inbox  []wire.Delivery
}

func (d *directLink) Received() (deliveries []wire.Delivery) {
	deliveries, d.inbox = d.inbox, nil
	return deliveries
}

func (d *directLink) Send(_ ecs.Entity, topic string, data any) error {
	d.client.Receive(topic, data)
	return nil
}

func (d *directLink) World() *ecs.World                                { return d.game.World() }
func (d *directLink) Maps() *space.Maps                                { return d.game.Maps() }
func (d *directLink) Player() ecs.Entity                               { return d.player }
func (d *directLink) Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool { return true }
func (d *directLink) Tick() uint64                                     { return d.game.Now().Number }
func (d *directLink) CommandBytes() int                                { return 16 << 10 }
func (d *directLink) TickRate() int                                    { return d.game.Config().TickRate }

func (d *directLink) SendCommand(name string, _ map[string]any, _ func(error)) error {
	return fmt.Errorf("the game has no command %q", name)
}

func (d *directLink) SetOverride(ecs.Entity, wire.Override) {}

func (d *directLink) SetInput(input components.AgentInput) error {
	d.inbox = append(d.inbox, wire.Delivery{Player: d.player, Input: &input})
	return nil
}

func (d *directLink) SendMessage(topic string, data any) error {
	d.inbox = append(d.inbox, wire.Delivery{Player: d.player, Message: &wire.Message{Topic: topic, Data: data}})
	return nil
}
