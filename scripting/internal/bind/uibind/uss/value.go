package uss

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	maxValue  = 1024 // bytes
	maxNumber = 1e6  // larger numbers are clamped to this
)

// TextAligns holds the text-align keyword of each ui.Anchor, by index.
var TextAligns = strings.Fields("upper-left upper-center upper-right middle-left middle-center middle-right lower-left lower-center lower-right")

// Set parses text as the value of a property or shorthand in [Named], and stores the result in the block. Paths
// in the value are relative to file. After an error the block is unchanged.
func (b Block) Set(name, text, file string) error {
	if len(text) > maxValue {
		return fmt.Errorf("the value is longer than %d bytes", maxValue)
	}
	targets := Named[name]
	texts, err := spread(name, strings.TrimSpace(text), len(targets))
	if err != nil {
		return err
	}
	parsed := make([]any, len(targets))
	for i, p := range targets {
		if parsed[i], err = p.parse(texts[i], file); err != nil {
			return err
		}
	}
	for i, p := range targets {
		b[p] = parsed[i]
	}
	return nil
}

// words splits a value at the spaces that are outside brackets, so that rgb(1, 2, 3) is one word.
func words(text string) (list []string) {
	for rest := (span{text: text}).trimmed(); rest.text != ""; rest = rest.trimmed() {
		var word span
		word, _, rest = rest.cut(" \t\n")
		list = append(list, word.text)
	}
	return list
}

// spread gives each of a shorthand's properties its part of the text.
func spread(name, text string, count int) ([]string, error) {
	parts := words(text)
	switch n := len(parts); {
	case count == 1:
		return []string{text}, nil
	case n == 0 || n > count:
		return nil, fmt.Errorf("expected 1 to %d values, got %d", count, n)
	case name == "flex":
		return spreadFlex(parts)
	}
	for len(parts) < count { // A side that is left out gets the value of the opposite side.
		parts = append(parts, parts[max(len(parts)-2, 0)])
	}
	return parts, nil
}

// spreadFlex splits the value of the flex shorthand. Plain numbers set grow, shrink and basis, in that order. A
// length sets the basis, in whichever position it is written.
func spreadFlex(parts []string) ([]string, error) {
	var numbers, bases []string
	for _, part := range parts {
		_, err := parseNumber(part)
		switch isNone := strings.EqualFold(part, "none"); {
		case isNone && len(parts) > 1:
			return nil, errors.New(`"none" stands alone`)
		case isNone:
			return []string{"0", "0", "auto"}, nil
		case err == nil:
			numbers = append(numbers, part)
		default:
			bases = append(bases, part)
		}
	}
	if len(bases) > 1 {
		return nil, fmt.Errorf("%.64q has more than one basis", strings.Join(parts, " "))
	}
	flex := []string{"1", "1", "0"}
	copy(flex, numbers)
	copy(flex[2:], bases)
	return flex, nil
}

func (p *Property) parse(text, file string) (any, error) {
	lower := strings.ToLower(text)
	switch p.Field(&ui.Style{}).(type) {
	case *ui.Length:
		return ParseLength(lower)
	case *ui.Color:
		return parseColor(lower)
	case *ui.Texture:
		return parseImage(text, file)
	case *ui.Shift:
		return parseShift(lower)
	case *ui.Scale:
		return parseScale(lower)
	case *ui.Keyword:
		i, err := choose(lower, p.keywords)
		return ui.Keyword(p.keywords[i]), err
	case *ui.Anchor:
		if slices.Contains([]string{"left", "center", "right"}, lower) {
			lower = "upper-" + lower
		}
		i, err := choose(lower, TextAligns)
		return ui.Anchor(i), err
	}
	number, err := parseNumber(strings.TrimSuffix(lower, "px"))
	switch p.Name {
	case "opacity":
		return unit(number), err
	case "rotate":
		return parseAngle(lower)
	case "font-size":
		if factor, isRelative := parseScaled(lower, relativeUnits); isRelative {
			return relativeSize(max(factor, 0)), nil
		}
	}
	return max(number, 0), err
}

func choose(word string, known []string) (int, error) {
	if i := slices.Index(known, word); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%.64q is not one of %s%s", word, strings.Join(known, ", "), suggest.Hint(word, known))
}

func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%.64q is not a finite number", text)
	}
	return min(max(number, -maxNumber), maxNumber), nil
}

// ParseLength reads "24px", "24", "10%" or "auto".
func ParseLength(text string) (ui.Length, error) {
	if text == "auto" || text == "none" {
		return ui.Length{}, nil
	}
	digits, in := strings.TrimSuffix(text, "px"), ui.Pixels
	if before, found := strings.CutSuffix(text, "%"); found {
		digits, in = before, ui.Percent
	}
	number, err := parseNumber(digits)
	if err != nil {
		return ui.Length{}, fmt.Errorf("%.64q is not a length such as 24px, 10%% or auto", text)
	}
	return ui.Length{Value: number, Unit: in}, nil
}

func parseColor(text string) (ui.Color, error) {
	c, err := csscolorparser.Parse(strings.Join(strings.Fields(text), " "))
	if err != nil {
		return ui.Color{}, fmt.Errorf("%.64q is not a color such as red, #ff0000 or rgba(255, 0, 0, 0.5)", text)
	}
	return NewColor(c.R, c.G, c.B, c.A), nil
}

// NewColor returns a color with each channel clamped to the range from 0 to 1.
func NewColor(r, g, b, a float64) ui.Color {
	return ui.Color{R: unit(r), G: unit(g), B: unit(b), A: unit(a)}
}

func unit(number float64) float64 {
	if number > 0 { // This is false for NaN.
		return min(number, 1)
	}
	return 0
}

func parseImage(text, file string) (ui.Texture, error) {
	if strings.EqualFold(text, "none") {
		return ui.Texture{}, nil
	}
	if !strings.HasPrefix(strings.ToLower(text), "url(") || !strings.HasSuffix(text, ")") {
		return ui.Texture{}, fmt.Errorf(`%.64q is neither url("file") nor none`, text)
	}
	name, err := Resolve(file, strings.Trim(text[len("url("):len(text)-1], "\"' \t\n"))
	return ui.Texture{Path: name}, err
}

// Resolve returns the path inside the module that a reference in a file means. A reference with a
// leading slash starts at the module's folder. Unity's editor writes project:// addresses, whose
// folders mean nothing here, so such a file is looked for beside the referring file.
func Resolve(file, reference string) (string, error) {
	name := strings.ReplaceAll(reference, `\`, "/")
	if address, err := url.Parse(name); err == nil && address.Scheme == "project" {
		name = path.Base(address.Path)
	}
	if name == "" {
		return "", errors.New("the path is empty")
	}
	folder := path.Dir(file)
	if name[0] == '/' {
		folder = "."
	}
	joined := path.Join(folder, name)
	if !fs.ValidPath(joined) || strings.Contains(name, ":") || strings.HasPrefix(name, "//") {
		return "", fmt.Errorf("the path %.128q leads out of the module", reference)
	}
	return joined, nil
}
