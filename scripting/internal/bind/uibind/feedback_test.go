package uibind_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/ui"
)

func TestThePointerEntersPressesAndLeaves(t *testing.T) {
	s := withPanel(t)
	s.run(`heard = ""
		local function note(text) return function() heard = heard .. text end end
		box:OnMouseEnter(note("replaced")); box:OnMouseEnter(note("[")); box:OnMouseLeave(note("]")); box:OnPointerDown(note("!"))
		ok:OnMouseEnter(note("(")); ok:OnMouseLeave(note(")")); ok:OnClick(print); ok:OnClick(nil)
		assert(field:SetCursor("hand") and not field:SetCursor("url(x)"))
		field:SetPickingMode(1); assert(field:GetPickingMode() == 1 and ok:GetPickingMode() == 0)`)
	icon, field := s.find("icon").ID, s.find("field")
	testkit.DeepEqual(t, []any{field.Cursor, field.Picking, s.find("box").Picking, s.Click(icon)}, []any{ui.Keyword("pointer"), ui.PickNever, ui.PickAlways, false})
	s.Hover(icon)
	s.Press(icon)
	s.Hover(field.ID)
	s.Hover(icon)
	s.run(`ok:Delete()`)
	s.Hover(0)
	s.run(`assert(heard == "[(!)(]", heard)`)
}

func TestSizesAndScrollingComeFromTheHost(t *testing.T) {
	s := withPanel(t)
	s.run(`box.style.width, box.style.heightPercent = 30, 50
		assert(box.width == 30 and box.height == 0 and box.style.height == "50%" and box.style.heightPercent == 50 and not box.style.widthPercent)`)
	s.Resized(s.find("box").ID, 31, 300)
	s.Scrolled(s.find("box").ID, 0, 100)
	s.run(`assert(box.width == 31 and box.height == 300)
		assert(not box:CanScrollByDelta(-1) and not box:ScrollByDelta(0/0) and box:ScrollByDelta(70) and box:ScrollByDelta(70) and not box:ScrollByDelta(1))
		box:EnableAutoScroll()`)
	testkit.DeepEqual(t, s.find("box").Scroll, ui.Scroll{Request: 2, Top: 100, FollowsEnd: true})
}
