package module

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

type tree map[string]string

const absent = "\x00absent"

// loadTree lays files over the smallest module.
func loadTree(over tree) (*Module, error) {
	all := tree{"module.json": `{"Name": "m"}`, MainFile: ""}
	maps.Copy(all, over)
	fsys := fstest.MapFS{}
	for name, text := range all {
		if text != absent {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return LoadFS(fsys, "label")
}

func mustLoad(t testing.TB, over tree) *Module {
	t.Helper()
	m, err := loadTree(over)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestManifestIsReadAsPeopleSaveIt(t *testing.T) {
	m := mustLoad(t, tree{"module.json": absent, ServerFile: "\xff\xfex\x00=\x001\x00\r\x00\n\x00",
		"Module.JSON": "\uFEFF{ // mine\r\n" + `"name": " Aim ", "ID": 7, "Version": 1.5, "Description": null,
			"isReflex": true, "Tags": "aim", "TimeLimitMs": 2.5, "Icon": {},}`})
	testkit.DeepEqual(t, []any{m.Name, m.ID, m.Version, m.IsReflex, m.Tags, m.TimeLimit, m.Server, len(m.Warnings)},
		[]any{"Aim", "7", "1.5", true, []string{"aim"}, 2500 * time.Microsecond, "x=1\n", 0})
	testkit.DeepEqual(t, mustLoad(t, nil).TimeLimit, 5*time.Millisecond)
}

func TestMistakesNameTheirPlaceAndCause(t *testing.T) {
	const reflex = `{"Name": "m", "IsReflex": true}`
	setting := func(rest string) tree { return tree{"config.json": `[{"key": "k", ` + rest + `}]`} }
	for want, files := range map[string]tree{
		`label: there is no module.json in this folder; rename "module.json.txt"`: {"module.json": absent, "module.json.txt": ""},

		`module.json:1: Namr: "Name" is missing`:           {"module.json": `{"Namr": "m"}`},
		`module.json:1: Name: must be one line`:            {"module.json": `{"Name": "a\nb"}`},
		`module.json:2: TimeLimitMs: must be from`:         {"module.json": "{\"Name\": \"m\",\n\"TimeLimitMs\": -1}"},
		`module.json: the file is empty`:                   {"module.json": " "},
		`needs it; rename "scripts/main.lua.txt"`:          {MainFile: absent, MainFile + ".txt": ""},
		`scripts/server.lua: this file is missing`:         {"module.json": reflex},
		`scripts/server.lua: only a Reflex module`:         {ServerFile: ""},
		`the limit of 256 KiB`:                             {"module.json": reflex, ServerFile: strings.Repeat(" ", modmsg.MaxSource+1)},
		`scripts/deep/x.lua:2:`:                            {"scripts/deep/x.lua": "\nx = = 1"},
		`images/a.png: the file is larger than the limit`:  {"images/a.png": strings.Repeat("x", maxFileSize+1)},
		`images/a.png: images/A.png has the same name`:     {"images/a.png": "", "images/A.png": ""},
		`did you mean "number"`:                            setting(`"type": "numbr"`),
		`[0].min: 2 is more than max`:                      setting(`"type": "number", "min": 2, "max": 1`),
		`[0].value: must be true or false`:                 setting(`"type": "bool", "value": "yes"`),
		`[0].value: r must be a number from 0 to 1`:        setting(`"type": "color", "value": [255, 0, 0]`),
		`its index from 0 to 0`:                            setting(`"type": "enum", "options": ["a"], "value": 1`),
		`needs "options"`:                                  setting(`"type": "maskenum"`),
		`[1]: an earlier setting has the key "k"`:          setting(`"type": "bool"}, {"key": "k", "type": "bool"`),
		`inputs.json:1: "Actions" is missing`:              {"inputs.json": `{"maps": []}`},
		`Actions[0].Binding.Path: "v" is not a path`:       {"inputs.json": `{"Actions": [{"Name": "a", "Binding": {"Path": "v"}}]}`},
		`localization.csv:1: there is no header`:           {"localization.csv": "hi;Hello"},
		`localization.csv:3: a text starts with a quote b`: {"localization.csv": "sep=;\nKeys;English\na;\"open\nb;lost"},
	} {
		_, err := loadTree(files)
		testkit.ErrorContains(t, err, want)
	}
}

func TestAModuleHasASizeLimit(t *testing.T) {
	files, big := tree{}, strings.Repeat("x", maxFileSize)
	for _, name := range strings.Fields("a b c d e") {
		files["sounds/"+name+".wav"] = big
	}
	_, err := loadTree(files)
	testkit.ErrorContains(t, err, "limit of 50 MiB")
}

func TestSlipsThatDoNoHarmAreWarnings(t *testing.T) {
	for want, files := range map[string]tree{
		`did you mean "IsReflex"`:         {"module.json": `{"Name": "m", "IsRefelx": false}`},
		`did you mean "localization.csv"`: {"localisation.csv": ""},
		`images/a.gif is not used`:        {"images/a.gif": ""},
		`so it counts as 1`:               {"config.json": `[{"key": "k", "type": "number", "value": 5, "max": 1}]`},
		`did you mean "<Keyboard>/space"`: {"inputs.json": `{"Actions": [{"Name": "a", "Binding": "<Keyboard>/spcae"}]}`},
		`did you mean "Russian"`:          {"localization.csv": "Keys;English;Rusian"},
		`:3: this row is not used`:        {"localization.csv": "Keys;English\na;1\na;2"},
		`:2: the row has 3 cells`:         {"localization.csv": "Keys;English\na;one; two"},
	} {
		testkit.ErrorContains(t, errors.New(strings.Join(mustLoad(t, files).Warnings, "\n")), want)
	}
}

func TestActionsHaveOneSpelling(t *testing.T) {
	m := mustLoad(t, tree{"inputs.json": `{"actions": [{"name": "a", "binding": {"path": "<keyboard>/V"}},
		{"Name": "b", "Type": "passthrough", "Binding": null, "Bindings": [{"Path": "<Mouse>/LEFTBUTTON"}, "<Keyboard>/F1", {"Path": ""}]}]}`})
	testkit.DeepEqual(t, m.Actions, []Action{
		{"a", "Button", []string{"<Keyboard>/v"}},
		{"b", "PassThrough", []string{"<Mouse>/leftButton", "<Keyboard>/f1"}},
	})
}

func TestFilesAndScriptsAreFoundOnlyInside(t *testing.T) {
	m := mustLoad(t, tree{"module.json": `{"Name": "m", "IsReflex": true}`, ServerFile: "",
		"scripts/Hud/bars.lua": "return 1", "images/Dot.png": "png", "notes.txt": "private"})
	for _, name := range []string{"Hud.bars", "hud/bars"} {
		script, _ := m.Script(name)
		testkit.DeepEqual(t, script, Script{"scripts/Hud/bars.lua", "return 1"})
	}
	_, err := m.Script("hud.bras")
	testkit.ErrorContains(t, err, `did you mean "Hud.bars"`)
	_, err = m.Script("server")
	testkit.ErrorContains(t, err, "only on the server")
	data, _ := m.File(`.\images\dot.PNG`)
	testkit.DeepEqual(t, string(data), "png")
	for _, name := range []string{"../images/Dot.png", "notes.txt", ""} {
		_, err := m.File(name)
		testkit.DeepEqual(t, errors.Is(err, fs.ErrNotExist), true)
	}
}

func TestLinksAreFollowedOnlyInside(t *testing.T) {
	for target, want := range map[string]string{
		"../art/a.png": "", "../../outside.png": "leads out", "../up/outside.png": "leads out", "ABSOLUTE": "leads out", "link.png": "circle",
	} {
		top := t.TempDir()
		dir, outside := filepath.Join(top, "m"), filepath.Join(top, "outside.png")
		if err := os.CopyFS(top, fstest.MapFS{"outside.png": {}, "m/module.json": {Data: []byte(`{"Name": "m"}`)},
			"m/" + MainFile: {}, "m/art/a.png": {Data: []byte("png")}, "m/images/b.png": {}}); err != nil {
			t.Fatal(err)
		}
		target = filepath.FromSlash(strings.Replace(target, "ABSOLUTE", outside, 1))
		if err := errors.Join(os.Symlink("..", filepath.Join(dir, "up")), os.Symlink(target, filepath.Join(dir, "images/link.png"))); err != nil {
			t.Skip(err)
		}
		m, err := Load(dir)
		_, errFS := LoadFS(os.DirFS(dir), dir)
		if want != "" {
			testkit.ErrorContains(t, err, want)
			testkit.ErrorContains(t, errFS, want)
			continue
		}
		if err := errors.Join(err, errFS); err != nil {
			t.Fatal(err)
		}
		data, _ := m.File("images/link.png")
		testkit.DeepEqual(t, string(data), "png")
	}
}

func TestCheckFindsWhatWouldFailLater(t *testing.T) {
	warnings, err := mustLoad(t, tree{"module.json": `{"Name": "m", "IsReflex": true}`, "scripts/bars.lua": "", "images/dot.png": "",
		ServerFile: "-- require('a')\nassert(require == nil or require('math'))\nlocal function f(name) return require(name) end",
		MainFile: `require("bars"); require("utf8"); require("ba" .. "rs"); Textures:GetTexture("dot.png"); Textures:GetTexture("images/dot.png")
			require "bras"
			UI:BuildFromUxml("ui/panel.uxml", "id", "title")
			Textures:GetTexture("images/dto.png")
			do local require = print; require("shadowed") end`}).Check()
	testkit.DeepEqual(t, warnings, []string{`scripts/main.lua:4: GetTexture: there is no "images/dto.png" (did you mean "images/dot.png"?)`})
	testkit.DeepEqual(t, strings.Split(err.Error(), "\n"), []string{
		`scripts/main.lua:2: require: there is no "scripts/bras.lua" (did you mean "bars"?)`,
		`scripts/main.lua:3: BuildFromUxml: there is no "ui/panel.uxml"`,
		`scripts/server.lua:3: require: server.lua is one file, and cannot load others`,
	})
}

func TestCheckWarnsOfMisspeltTagsAndProperties(t *testing.T) {
	warnings, err := mustLoad(t, tree{
		"ui/a.uxml": `<ui:UXML xmlns:ui="UnityEngine.UIElements"><Style src="a.uss"/>
			<ui:Lable/><ui:VisualElement/><ui:Toggle/>
			<button style="top: 0; colour: red"/></ui:UXML>`,
		"ui/b.uxml": `<UXML><Style src="a.uss"/></UXML>`,
		"ui/a.uss":  ".a { cursor: link; --color: red; -unity-font: none; color: var(--color);\r\n widht: 1px }",
	}).Check()
	testkit.DeepEqual(t, err, nil)
	testkit.DeepEqual(t, warnings, []string{
		`ui/a.uss:2: "widht" is not a known property, and has no effect (did you mean "width"?)`,
		`ui/a.uxml:2: "Lable" is not a known tag, and makes a plain element (did you mean "Label"?)`,
		`ui/a.uxml:3: "button" is not a known tag, and makes a plain element (did you mean "Button"?)`,
		`ui/a.uxml:3: "colour" is not a known property, and has no effect (did you mean "color"?)`,
	})
}

func TestCheckFindsMediaAsScriptsDo(t *testing.T) {
	warnings, err := mustLoad(t, tree{"images/dot.png": "", "sounds/beep.wav": "", "ui/hud.uxml": "<UXML/>",
		MainFile: `Textures:GetTexture("Dot") Sounds:GetSound("sounds/beep")
			Textures:GetTexture("sounds/beep.wav")`}).Check()
	testkit.DeepEqual(t, err, nil)
	testkit.DeepEqual(t, warnings, []string{`scripts/main.lua:2: GetTexture: "sounds/beep.wav" ends in none of .png, .jpg, .jpeg`})
}

func TestAScriptThatNoClientWouldRunDoesNotLoad(t *testing.T) {
	for _, name := range []string{MainFile, "scripts/data.lua"} {
		_, err := loadTree(tree{name: strings.Repeat(" ", 1<<20+1)})
		testkit.ErrorContains(t, err, name+": the script is larger than the limit of 1 MiB")
	}
}

func TestABindingThatNothingPressesGetsAWarning(t *testing.T) {
	m := mustLoad(t, tree{"inputs.json": `{"Actions": [{"Name": "Look", "Type": "Value", "Binding": "<Mouse>/delta"}]}`})
	testkit.DeepEqual(t, m.Warnings, []string{`inputs.json:1: Actions[0].Binding: "<Mouse>/delta" is no known key, button or stick`})
}

func TestCheckReadsTheInterface(t *testing.T) {
	_, err := mustLoad(t, tree{
		"ui/good.uxml":   `<UXML><Label text="a"/></UXML>`,
		"ui/open.uxml":   "<UXML>\n<Label></UXML>",
		"ui/styled.uxml": `<UXML><Style src="bad.uss"/><Label/></UXML>`,
		"ui/bad.uss":     "\n.a { width: wide; }",
		"ui/lost.uxml":   `<UXML><Style src="none.uss"/><Label/></UXML>`,
	}).Check()
	lines := strings.Split(err.Error(), "\n")
	testkit.DeepEqual(t, len(lines), 3)
	for i, start := range []string{"ui/bad.uss:2:", "ui/lost.uxml:1:", "ui/open.uxml:2:"} {
		if !strings.HasPrefix(lines[i], start) {
			t.Errorf("got %q, want it to start with %q", lines[i], start)
		}
	}
}
