package uibind_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind"
	"github.com/tickwire/tickwire/scripting/ui"
)

func TestAnElementIsAlwaysTheSameValue(t *testing.T) {
	withPanel(t).run(`
		assert(rawequal(ok, root:GetChild("ok")) and rawequal(ok, box:GetChildAt(0)) and rawequal(box, UI:Q(box, "box")))
		assert(rawequal(ok.style, ok.style) and box.childCount == 2)
		assert(box:GetChildAt(2) == nil and box:GetChildAt(-1) == nil and box:GetChildAt(0/0) == nil and UI:Q(root, "no") == nil)`)
}

func TestEditsReachTheHostAndLeaveItsOldViewAlone(t *testing.T) {
	s := withPanel(t)
	before := s.find("ok")
	const edits = `ok.text = 5; ok.visible = false; ok.texture = logo; ok:AddToClassList("big")
		ok.style.color = Color.new(2, 0/0, 0.5, 1); ok.style.borderRadius = 4; ok.style.left = "10%"
		ok.style.display = false; ok.style.backgroundImage = logo; ok.style.textAlign = 8
		assert(ok.texture == logo and ok.style.backgroundImage == logo and ok.style.left == "10%" and ok.style.color.b == 0.5)`
	s.run(edits)
	ok := s.find("ok")
	testkit.DeepEqual(t, []any{ok.Text, ok.Visible, ok.Texture.Path, ok.Classes}, []any{"5", false, "images/logo.png", []string{"big"}})
	testkit.DeepEqual(t, []any{ok.Style.Color, ok.Style.BorderRadius.BottomLeft, ok.Style.Display, ok.Style.TextAlign},
		[]any{ui.Color{R: 1, B: 0.5, A: 1}, px(4), ui.Keyword("none"), ui.BottomRight})
	testkit.DeepEqual(t, before.Text, "OK")

	version := s.Version()
	s.run(edits)
	testkit.DeepEqual(t, s.Version(), version)
	s.run(`ok.style.display = nil; assert(ok.style.display == "flex")`)
}

func TestWindowsAreAnchoredReplacedClosedAndOpened(t *testing.T) {
	s := newScript(t, nil)
	s.run(`old = UI:BuildFromUxmlAbsoluteCenter("ui/panel.uxml", "a", "Old")`)
	testkit.DeepEqual(t, s.Windows()[0].Anchor, ui.MiddleCenter)
	s.run(`a = UI:BuildFromUxml("ui/panel.uxml", "a", "New", "TopRight", "24px", "10%"); UI:BuildFromUxmlAbsolute("ui/panel.uxml")`)
	s.fails(`return old.name`, "deleted")
	testkit.DeepEqual(t, s.Windows(), []ui.Window{
		{Root: s.Windows()[0].Root, Interactive: true, Name: "a", Title: "New", Anchor: ui.TopRight, X: px(24), Y: ui.Length{Value: 10, Unit: ui.Percent}},
		{Root: s.Windows()[1].Root, Overlay: true},
	})
	s.run(`UI:CloseWindow(UI:Q(a, "ok"))`)
	testkit.DeepEqual(t, len(s.Windows()), 1)
	s.run(`UI:OpenWindow(a)`)
	testkit.DeepEqual(t, s.Windows()[1].Title, "New")
}

func TestAnchorsHaveSeveralNames(t *testing.T) {
	s := newScript(t, nil)
	for name, want := range map[string]ui.Anchor{
		"TopMiddle": ui.TopCenter, "Middle": ui.MiddleCenter, "BottomMiddle": ui.BottomCenter, "bottom-middle": ui.BottomCenter,
		"TopCenter": ui.TopCenter, "MiddleCenter": ui.MiddleCenter, "bottom": ui.BottomCenter, "LowerRight": ui.BottomRight,
	} {
		s.run(`UI:BuildFromUxml("panel.uxml", "a", "", "` + name + `")`)
		testkit.DeepEqual(t, s.Windows()[0].Anchor, want)
	}
}

func TestAWindowsModesLastWhileItIsOpen(t *testing.T) {
	s := withPanel(t)
	s.run(`hud = UI:BuildFromUxml("panel.uxml", "hud")
		assert(not UI.IsWindowOpen and not UI:BlurBackground(root))
		assert(UI:OpenWindow(root, true, true, true, true) and UI.IsWindowOpen)`)
	testkit.DeepEqual(t, []any{len(s.Windows()), s.Windows()[0].Blurs}, []any{1, true})
	s.run(`assert(UI:ShowOverlappingUI(ok))`)
	testkit.DeepEqual(t, len(s.Windows()), 2)
	s.run(`assert(UI:CloseWindow(root, false) and not UI:CloseWindow(root, false) and not UI.IsWindowOpen)
		assert(UI:SetWindowVisibilityTypes(hud, { WindowVisibilityType.Killcam }) and not UI:SetWindowVisibilityTypes(root, {}))`)
	testkit.DeepEqual(t, []any{len(s.Windows()), s.Windows()[0].Overlay, s.Windows()[0].Blurs}, []any{1, true, false})
	s.run(`UI:SetWindowVisibilityTypes(hud, { WindowVisibilityType.Spectate, WindowVisibilityType.Match }); hud:SendToBack()`)
	testkit.DeepEqual(t, s.Windows()[0].Name, "hud")
}

func TestStylesTakeVectorsAndEnums(t *testing.T) {
	withPanel(t).run(`local style = ok.style
		style.translate, style.scale, style.rotateAngle = Vector3.new(1, -2, 3), Vector2.new(2, 0.5), -30
		assert(style.translate == Vector3.new(1, -2, 0) and style.scale == Vector3.new(2, 0.5, 1) and style.rotate == -30)
		style.display = DisplayStyle.None; assert(style.display == DisplayStyle.None)
		style.display = 0; assert(style.display == DisplayStyle.Flex)
		style.backgroundSize = BackgroundSizeType.Cover; assert(style.backgroundSize == "cover")
		ok:SetBorderColor(Color.red); assert(style.borderLeftColor == Color.red and style.borderColor == Color.red)
		field:SendToBack(); field:Focus(); assert(box:GetChildAt(0) == field and field.IsFocused and not field.hasChildren)
		assert(UI:ToUpperInvariant("яi") == "ЯI" and UI:UiToViewportPoint(Vector2.new(800, 450)) == Vector2.new(1, 0.25))`)
}

func TestClicksReachTheNearestHandlersOfWhatIsOnShow(t *testing.T) {
	s := withPanel(t)
	icon := s.find("icon").ID
	testkit.DeepEqual(t, s.Click(icon), false)
	s.run(`heard = ""
		box:OnClick(function() heard = heard .. "box" end)
		for i = 1, 2 do ok:OnClick(function() heard = heard .. i end) end`)
	testkit.DeepEqual(t, s.Click(icon), true)
	s.run(`assert(heard == "12", heard)`)
	for _, hide := range []string{`box.visible = false`, `box.visible = true; box.style.display = "none"`,
		`box.style.display = nil; UI:CloseWindow(root)`, `UI:OpenWindow(root); ok:RemoveFromHierarchy()`, `UI:Delete(ok)`} {
		s.run(hide)
		if s.Click(icon) {
			t.Errorf("a click got through after %s", hide)
		}
	}
}

func TestATextFieldTakesTextAndHoldsTheFocusWhileOnShow(t *testing.T) {
	s := withPanel(t)
	field, ok := s.find("field").ID, s.find("ok").ID
	s.Click(field)
	testkit.DeepEqual(t, []any{s.Focused(), s.SetValue(field, "Oak"), s.SetValue(ok, "Oak")}, []any{field, true, false})
	s.run(`assert(field.value == "Oak" and field.text == "Name")`)
	s.SetValue(field, strings.Repeat("日", 6000))
	s.run(`assert(#field.value == 16383)`)
	s.Click(ok)
	testkit.DeepEqual(t, s.Focused(), 0)
	s.Focus(field)
	s.run(`box.visible = false`)
	testkit.DeepEqual(t, s.Focused(), 0)
}

func TestEnterSubmitsWhatATextFieldHeldThen(t *testing.T) {
	s := withPanel(t)
	s.run(`heard = {}; field:OnSubmit(function(text) table.insert(heard, text) end)`)
	for _, typed := range []string{"Oa", "Oak\n", "Elm\n"} {
		s.SetValue(s.find("field").ID, typed)
	}
	s.run(`assert(table.concat(heard, ",") == "Oak,Elm" and field.value == "Elm")`)
}

func TestAListCanBeClearedAndRefilledForEver(t *testing.T) {
	s := withPanel(t)
	s.run(`box:Clear(); root:Add(ok)
		for round = 1, 50 do
			box:Clear()
			for i = 1, 100 do box:Add(UI:CreateLabel(i)) end
		end
		assert(box.childCount == 100 and ok.text == "OK")`)
	s.fails(`return field.value`, `the element "field" has been deleted`)
}

func TestHandlersCountAsMemoryUntilTheirElementIsDeleted(t *testing.T) {
	const hoard = `for i = 1, 100 do
		local e, big = UI:CreateLabel(), string.rep("x", 100000 + i)
		e:OnClick(function() return big end)
		if tidy then UI:Delete(e) end
	end`
	newScript(t, nil).run("tidy = true " + hoard)
	newScript(t, nil).fails(hoard, "not enough memory")
}

func TestPointsAreInPixelsFromTheTopLeft(t *testing.T) {
	newScript(t, nil).run(`assert(UI:GetMousePosition() == Vector2.new(10, 20))
		assert(UI:ViewportToUiPoint(Vector2.new(0.5, 1)) == Vector2.new(400, 0))
		assert(UI:ViewportToUiPoint(Vector3.new(1, 0.25, 9)) == Vector2.new(800, 450))`)
}

func TestMistakesInScriptsAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		`ok:Add(ok)`:          "main.lua:1: an element cannot be added to itself",
		`ok:Add(root)`:        "or to one of its descendants",
		`ok:Add(field.style)`: "argument 1 must be a VisualElement, got Style",
		`UI:Delete(box); UI:Delete(box); root:Add(ok)`: `the element "ok" has been deleted`,
		`local s = ok.style; UI:Delete(ok); s.top = 1`: `the element "ok" has been deleted`,
		`ok.txet = ""`:                                                       `did you mean "text"`,
		`ok.style.widht = 1`:                                                 `did you mean "width"`,
		`ok.style.width = 1/0`:                                               "Style.width: ",
		`ok.style.color = "red; top: 0"`:                                     "is not a color",
		`ok.style.color = {}`:                                                "Style.color cannot be a table",
		`ok.texture = ok`:                                                    "must be a texture or nil, got VisualElement",
		`ok.text = ("x"):rep(20000)`:                                         "a text has at most 16384 bytes",
		`UI:CreateFromUxml("../a.uxml")`:                                     "leads out of the module",
		`UI:CreateFromUxml("a.uxml")`:                                        "a.uxml: file does not exist",
		`UI:OpenWindow(UI:CreateLabel())`:                                    "the element is in no window",
		`UI:BuildFromUxml("a", "", "", "TopRihgt")`:                          `did you mean "TopRight"`,
		`for i = 1, 1024 do UI:CreateLabel() end`:                            "at most 1024 elements",
		`for i = 1, 33 do ok:AddToClassList("c"..i) end`:                     "at most 32 classes",
		`for i = 1, 65 do ok:OnClick(print) end`:                             "at most 64 handlers",
		`for i = 1, 32 do local e = UI:CreateLabel(); ok:Add(e); ok = e end`: "nest at most 32 deep",
	} {
		withPanel(t).fails(source, want)
	}
}

func TestDefinitionsDescribeEveryClass(t *testing.T) {
	var all string
	for _, class := range uibind.Classes() {
		all += class.Definition()
	}
	for _, want := range []string{"function UI:Q(root, name)", "function VisualElement:OnClick(fn)", "@field backgroundColor Color"} {
		if !strings.Contains(all, want) {
			t.Errorf("the definitions lack %q", want)
		}
	}
}
