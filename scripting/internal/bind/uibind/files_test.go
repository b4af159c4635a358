package uibind_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/ui"
)

func TestUXMLIsReadAsPeopleSaveIt(t *testing.T) {
	const text = "<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n<!-- a note -->\r\n" +
		`<UXML><engine:Label name="hi" class="a b a" text="Привет &amp; &lt;b>"/><Slider name="odd"/></UXML>`
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{text, "\ufeff" + text, string(wide)} {
		s := newScript(t, files{"ui/a.uxml": saved})
		s.run(`UI:BuildFromUxmlAbsolute("a.uxml")`)
		hi := s.find("hi")
		testkit.DeepEqual(t, []any{hi.Kind, hi.Text, hi.Classes}, []any{ui.Label, "Привет & <b>", []string{"a", "b"}})
		testkit.DeepEqual(t, s.find("odd").Kind, ui.VisualElement)
	}
}

func styled(t *testing.T, sheet string) *script {
	s := newScript(t, files{"ui/css/a.uss": sheet, "ui/a.uxml": `<UXML><Style src="css/a.uss"/>
		<Box name="outer" class="x"><Box name="middle" class="y"><Box class="y">
			<Label name="it" class="p q" style="height: 7px"/>
		</Box></Box></Box></UXML>`})
	s.run(`root = UI:BuildFromUxmlAbsolute("ui/a.uxml")`)
	return s
}

func TestTheMostSpecificAndThenTheLastRuleWins(t *testing.T) {
	for sheet, want := range map[string]float64{
		"* {width: 1px}":                                               1,
		"Label {width: 1px} * {width: 2px}":                            1,
		".p {width: 1px} Box Box Label {width: 2px}":                   1,
		"#it {width: 1px} .x .y Label.p.q {width: 2px}":                1,
		".p {width: 1px} .q {width: 2px}":                              2,
		"Button, .q {width: 3px}":                                      3,
		".x > Label {width: 1px}":                                      0,
		".x>.y Label {width: 4px}":                                     4,
		".p.z {width: 1px}":                                            0,
		".p:hover, .q {width: 1px} #it:hover {width: 2px}":             1,
		"/* .p { */ .p {cursor: a; --v: '}'; WIDTH: /**/ 5PX;;}":       5,
		"@import url(a;b); @media x { a {} } .p {width: var(--width)}": 0,
	} {
		if got := styled(t, sheet).find("it").Style.Width.Value; got != want {
			t.Errorf("%s: the width is %v, want %v", sheet, got, want)
		}
	}
}

func TestValuesAreTypedAndSomeAreInherited(t *testing.T) {
	style := styled(t, `.x {color: #f00; font-size: 20px; -unity-text-align: middle-right; opacity: 0.5}
		#it {height: 1px; width: 50%; margin: 1px 2px 3px; flex: 2; flex-direction: ROW;
			background-color: rgba(0, 0, 255, 0.5); background-image: url("../../images/a.png")}`).find("it").Style
	testkit.DeepEqual(t, []any{style.Color, style.FontSize, style.TextAlign, style.Opacity}, []any{ui.Color{R: 1, A: 1}, 20.0, ui.MiddleRight, 1.0})
	testkit.DeepEqual(t, []ui.Length{style.Height, style.Width}, []ui.Length{px(7), {Value: 50, Unit: ui.Percent}})
	testkit.DeepEqual(t, style.Margin, ui.Edges{Top: px(1), Right: px(2), Bottom: px(3), Left: px(2)})
	testkit.DeepEqual(t, []any{style.FlexGrow, style.FlexDirection}, []any{2.0, ui.Keyword("row")})
	testkit.DeepEqual(t, []any{style.BackgroundColor, style.BackgroundImage.Path}, []any{ui.Color{B: 1, A: 0.5}, "images/a.png"})
}

func TestEachBorderHasItsColor(t *testing.T) {
	style := styled(t, `#it {border-color: red rgb(0, 0, 255); border-left-color: lime}`).find("it").Style
	testkit.DeepEqual(t, []ui.Color{style.BorderColor, style.BorderRightColor, style.BorderBottomColor, style.BorderLeftColor},
		[]ui.Color{{R: 1, A: 1}, {B: 1, A: 1}, {R: 1, A: 1}, {G: 1, A: 1}})
}

func TestARelativeFontSizeIsOfTheParents(t *testing.T) {
	styled(t, `.x {font-size: 8px} .y {font-size: 150%} #it {font-size: 2em}`).run(`local style = UI:Q(root, "it").style
		assert(style.fontSize == 36)
		style.fontSize = "50%"
		assert(style.fontSize == 9)`)
}

func TestAScriptShowsWhatAStyleSheetHides(t *testing.T) {
	s := styled(t, `#it {visibility: hidden}`)
	testkit.DeepEqual(t, s.find("it").Visible, false)
	s.run(`local it = UI:Q(root, "it"); assert(not it.visible); it.visible = true`)
	testkit.DeepEqual(t, s.find("it").Visible, true)
	newScript(t, files{"ui/a.uxml": `<Label visible="false"/>`}).run(`assert(not UI:CreateFromUxml("a.uxml").visible)`)
}

func TestTransformsAreReadAndUnsupportedValuesPassedOver(t *testing.T) {
	style := styled(t, `#it {translate: -50% 4px; scale: 2; rotate: -0.25turn;
		translate: 1em; rotate: x 3deg; visibility: collapse; border-left-color: currentcolor}`).find("it").Style
	testkit.DeepEqual(t, []any{style.Translate, style.Scale, style.Rotate},
		[]any{ui.Shift{X: ui.Length{Value: -50, Unit: ui.Percent}, Y: px(4)}, ui.Scale{X: 2, Y: 2}, -90.0})
}

func TestFlexTakesItsBasisBeforeOrAfterItsNumbers(t *testing.T) {
	for value, want := range map[string][]any{
		"2": {2.0, 1.0, px(0)}, "2 3": {2.0, 3.0, px(0)}, "2 3 4": {2.0, 3.0, px(4)}, "2 4px": {2.0, 1.0, px(4)},
		"4px": {1.0, 1.0, px(4)}, "4px 2": {2.0, 1.0, px(4)}, "4px 2 3": {2.0, 3.0, px(4)},
		"auto": {1.0, 1.0, ui.Length{}}, "none": {0.0, 0.0, ui.Length{}}, "NONE": {0.0, 0.0, ui.Length{}},
	} {
		t.Run(value, func(t *testing.T) {
			style := styled(t, "#it {flex: "+value+"}").find("it").Style
			testkit.DeepEqual(t, []any{style.FlexGrow, style.FlexShrink, style.FlexBasis}, want)
		})
	}
}

func TestStylesFollowClassesNamesAndMoves(t *testing.T) {
	styled(t, ".on Label {width: 1px} #new {width: 2px}").run(`
		local outer, label = UI:Q(root, "outer"), UI:CreateLabel()
		outer:Add(label)
		assert(label.style.width == "auto")
		outer:AddToClassList("on")
		assert(label.style.width == 1)
		outer:EnableInClassList("on", false)
		assert(label.style.width == "auto")
		label.name = "new"
		assert(label.style.width == 2)
		label:RemoveFromHierarchy()
		assert(label.style.width == "auto", "a sheet reaches only what is under its element")`)
}

func TestMistakesInFilesNameTheFileAndTheLine(t *testing.T) {
	const withSheet = "<UXML>\n<Style src='a.uss'/></UXML>"
	for _, c := range []struct{ uxml, uss, want string }{
		{"<UXML>\n<Label>\n</UXML>", "", "ui/a.uxml:3: element <Label> closed by </UXML>"},
		{"", "", "ui/a.uxml:1: the file has no element"},
		{"<a/>\n<b/>", "", "ui/a.uxml:2: a file has one outermost element"},
		{"<a>\n<b style='top: far'/></a>", "", `ui/a.uxml:2: top: "far" is not a length`},
		{"<a>\n<Style src='b.uss'/></a>", "", "ui/a.uxml:2: ui/b.uss: file does not exist"},
		{"<a><Style src='../../b.uss'/></a>", "", "leads out of the module"},
		{"<Image src='C:\\a.png'/>", "", "leads out of the module"},
		{strings.Repeat("<a>", 33), "", "nest at most 32 deep"},
		{"<a>" + strings.Repeat("<b/>", 1024), "", "at most 1024 elements"},
		{strings.Repeat(" ", 300<<10), "", "ui/a.uxml: the file is larger than 256 KiB"},
		{withSheet, "/*\n*/ a {\n display: nnoe }", `ui/a.uss:3: display: "nnoe" is not one of flex, none`},
		{withSheet, "a {}\nb { color: red", "ui/a.uss:2: the rule has no }"},
		{withSheet, "\n/* a", "ui/a.uss:2: the comment has no */"},
		{withSheet, "a,\nb > {}", "ui/a.uss:2: the selector"},
		{withSheet, "a { flex: 1px 2px }", `flex: "1px 2px" has more than one basis`},
		{withSheet, "a { flex: none 2 }", `flex: "none" stands alone`},
		{withSheet, "a { opacity: NaN }", "not a finite number"},
		{withSheet, "a { background-image: url(file:///a.png) }", "leads out of the module"},
		{withSheet, strings.Repeat("a {}\n", 5000), "ui/a.uss:4097: the selectors have more than 4096 parts"},
	} {
		s := newScript(t, files{"ui/a.uxml": c.uxml, "ui/a.uss": c.uss})
		s.fails(`UI:BuildFromUxmlAbsolute("ui/a.uxml")`, c.want)
		s.run(`for i = 1, 1024 do UI:CreateLabel() end`) // nothing is left of the attempt
	}
}

func TestAStyleSheetFromUnitysEditorIsFoundBesideTheFile(t *testing.T) {
	newScript(t, files{"ui/my style.uss": "* {top: 3px}",
		"ui/a.uxml": `<UXML><Style src="project://database/Assets/UI/my%20style.uss?fileID=7&amp;type=3#my"/></UXML>`,
	}).run(`assert(UI:CreateFromUxml("ui/a.uxml").style.top == 3)`)
}

func TestRestylingIsChargedByItsWork(t *testing.T) {
	cost := func(rules int) int64 {
		s := styled(t, strings.Repeat(".y Label {top: 1px}", rules))
		s.run(`root:AddToClassList("a")`)
		return s.state.Used()
	}
	if few, many := cost(1), cost(1000); many < few+5000 {
		t.Errorf("one rule costs %d, and a thousand %d", few, many)
	}
}
