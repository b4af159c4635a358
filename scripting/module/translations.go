package module

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

const maxLanguages = 256

// language is a column of localization.csv.
type language struct {
	locale
	column int
	texts  map[string]string
}

// Translate returns the text for a key in a language, else in English, else the key. The language
// is a tag such as "ru-RU" or a name such as "Russian". A column for the exact region is preferred
// to the language's other columns.
func (m *Module) Translate(language, key string) string {
	wanted, _ := parseLocale(language)
	for _, want := range []locale{wanted, {language: "en", region: "us"}} {
		best, bestFit := "", 0
		for _, l := range m.languages {
			if text, fit := l.texts[key], l.fit(want); text != "" && fit > bestFit {
				best, bestFit = text, fit
			}
		}
		if best != "" {
			return best
		}
	}
	return key
}

// A row is a line of the file that is not blank.
type row struct {
	line  int
	cells []string
}

func (m *Module) readTranslations() error {
	f := m.files[translationsFile]
	rows, keyColumn, err := readTable(string(f.data))
	if err != nil {
		return fmt.Errorf("%s:%w", f.path, err)
	}
	if len(rows) == 0 {
		return nil
	}
	m.readLanguages(f.path, rows[0], keyColumn)
	lineOf := map[string]int{}
	for _, r := range rows[1:] {
		if width := len(rows[0].cells); len(r.cells) > width {
			m.warn(fmt.Errorf("%s:%d: the row has %d cells and the header %d; put quotes around a text with the separator in it", f.path, r.line, len(r.cells), width))
		}
		key := strings.TrimSpace(r.cell(keyColumn))
		if first, taken := lineOf[key]; taken && key != "" {
			m.warn(fmt.Errorf("%s:%d: this row is not used: line %d has the key %.100q too", f.path, r.line, first, key))
		} else if key != "" {
			lineOf[key] = r.line
			for _, l := range m.languages {
				if text := r.cell(l.column); strings.TrimSpace(text) != "" {
					l.texts[key] = text
				}
			}
		}
	}
	return nil
}

func (m *Module) readLanguages(path string, header row, keyColumn int) {
	for column, title := range header.cells {
		// A column titled "Id" holds a spreadsheet's row ids, although "id" is also the language tag of Indonesian.
		if column == keyColumn || isKeyTitle(title) || strings.EqualFold(strings.TrimSpace(title), "id") || len(m.languages) == maxLanguages {
			continue
		}
		if l, ok := parseLocale(title); ok {
			m.languages = append(m.languages, language{l, column, map[string]string{}})
		} else if name, _, _ := strings.Cut(title, " ("); column < maxLanguages {
			if meant, near := suggest.Nearest(name, languages.english); near && !strings.EqualFold(meant, name) {
				m.warn(fmt.Errorf("%s:%d: the column %.100q is no known language; did you mean %q?", path, header.line, title, meant))
			}
		}
	}
	if len(m.languages) == 0 {
		m.warn(fmt.Errorf(`%s:%d: no column is a language, such as "English (United States)" or "ru-RU"`, path, header.line))
	}
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func isKeyTitle(title string) bool {
	_, ok := spelling(strings.TrimSpace(title), []string{"Keys", "Key"})
	return ok
}

// readTable returns the rows from the header on. The header decides the separator, so anything
// above it, such as Excel's "sep=;" or a title, is ignored. An error starts with the line number.
func readTable(text string) (rows []row, keyColumn int, err error) {
	const maxLinesAbove = 100
	above := 0
	for rest := text; rest != "" && above < maxLinesAbove; above++ {
		line, after, _ := strings.Cut(rest, "\n")
		for _, separator := range ";,\t|" {
			if !strings.ContainsRune(line, separator) && !isKeyTitle(line) {
				continue
			}
			d := dialect{separator, separator != '\t' && strings.Contains(line, string(separator)+" ")}
			if header, _ := d.rows(line, 0); len(header) == 1 {
				if column := slices.IndexFunc(header[0].cells, isKeyTitle); column >= 0 {
					rows, err = d.rows(rest, above)
					return rows, column, err
				}
			}
		}
		rest = after
	}
	if strings.Trim(text, " \t\n;,") == "" {
		return nil, 0, nil
	}
	return nil, 0, errors.New(`1: there is no header such as "Keys;English (United States);Russian"`)
}

// A dialect is the CSV style of the header, which the rows below it share.
type dialect struct {
	separator rune
	spaced    bool // spaces after the separator are no part of a text
}

func (d dialect) rows(text string, above int) (rows []row, err error) {
	lenient := d.reader(text)
	lenient.LazyQuotes = true // a text typed by hand may have quotes inside it
	for start := int64(0); ; start = lenient.InputOffset() {
		cells, err := lenient.Read()
		if err != nil { // with lazy quotes, only the end is an error
			return rows, nil
		}
		line, _ := lenient.FieldPos(0)
		if d.misquoted(text[start:lenient.InputOffset()]) {
			return nil, fmt.Errorf(`%d: a text starts with a quote but does not end with one; put quotes around all of it, and write "" for a quote inside`, above+line)
		}
		for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			rows = append(rows, row{above + line, cells})
		}
	}
}

// misquoted reports whether a record has an unclosed quote, which swallows the cells after it.
func (d dialect) misquoted(record string) bool {
	if !strings.Contains(record, `"`) {
		return false
	}
	_, err := d.reader(record).Read()
	return errors.Is(err, csv.ErrQuote)
}

func (d dialect) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = d.separator, -1, d.spaced
	return r
}
