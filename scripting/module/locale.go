package module

import (
	"strings"
	"unicode"
)

// locale is a language, perhaps with a region and a writing system (script), as codes in lower case.
type locale struct{ language, region, script string }

// These tables stand in for golang.org/x/text/language/display, whose names of
// languages would add megabytes to every browser's download. Each entry is a code
// and its names.
var (
	languages = table(`af Afrikaans; ar Arabic,العربية; az Azerbaijani; be Belarusian,Беларуская; bg Bulgarian,Български;
		bn Bengali,Bangla; bs Bosnian; ca Catalan; cs Czech,Čeština; cy Welsh; da Danish,Dansk; de German,Deutsch; el Greek,Ελληνικά;
		en English; eo Esperanto; es Spanish,Español; et Estonian; eu Basque; fa Persian,Farsi; fi Finnish,Suomi; fil Filipino,Tagalog,tl;
		fr French,Français; ga Irish; gl Galician; he Hebrew,עברית; hi Hindi; hr Croatian; hu Hungarian,Magyar; hy Armenian;
		id Indonesian; is Icelandic; it Italian,Italiano; ja Japanese,日本語; ka Georgian; kk Kazakh; ko Korean,한국어; ky Kyrgyz;
		lt Lithuanian; lv Latvian; mk Macedonian; mn Mongolian; mr Marathi; ms Malay; nb Norwegian,Norwegian Bokmål,Norsk,no;
		nl Dutch,Nederlands; pl Polish,Polski; pt Portuguese,Português; ro Romanian,Română; ru Russian,Русский; sk Slovak;
		sl Slovenian; sq Albanian; sr Serbian; sv Swedish,Svenska; sw Swahili; ta Tamil; te Telugu; th Thai,ไทย; tr Turkish,Türkçe;
		uk Ukrainian,Українська; ur Urdu; uz Uzbek; vi Vietnamese,Tiếng Việt; zh Chinese,中文`)
	regions = table(`419 Latin America; ar Argentina; at Austria; au Australia; be Belgium; br Brazil,Brasil,Brazilian; ca Canada;
		ch Switzerland; cn China,PRC; de Germany; es Spain; fr France; gb United Kingdom,UK,British; hk Hong Kong; in India;
		mo Macao; mx Mexico; nl Netherlands; pt Portugal; ru Russia; sg Singapore; tw Taiwan; us United States,USA,American`)
	writings = table(`cyrl Cyrillic; hans Simplified; hant Traditional; latn Latin`)
)

// names maps codes and names, in lower case, to codes.
type names struct {
	codes   map[string]string
	english []string
}

func table(text string) names {
	t := names{codes: map[string]string{}}
	for entry := range strings.SplitSeq(text, ";") {
		code, list, _ := strings.Cut(strings.TrimSpace(entry), " ")
		all := strings.Split(list, ",")
		t.english = append(t.english, all[0])
		for _, name := range append(all, code) {
			t.codes[strings.ToLower(name)] = code
		}
	}
	return t
}

// parseLocale reads "ru-RU", "ru_RU.UTF-8", "Russian", "English (United States)",
// "Simplified Chinese" and "French(fr)".
func parseLocale(text string) (l locale, ok bool) {
	text, _, _ = strings.Cut(strings.ToLower(text), ".")
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[]-_,（）", r) })
	if len(parts) == 0 {
		return l, false
	}
	first := strings.Join(strings.Fields(parts[0]), " ")
	if l.language = languages.codes[first]; l.language == "" {
		a, b, _ := strings.Cut(first, " ")
		if languages.codes[a] != "" {
			a, b = b, a
		}
		if l.language = languages.codes[b]; l.language == "" || !l.qualify(a) {
			return locale{}, false
		}
	}
	for i, part := range parts[1:] {
		part = strings.Join(strings.Fields(part), " ")
		// Columns titled "English (comment)" or "en_notes" are not languages, but "Czech (Czechia)" is.
		if isRemark(part) {
			return locale{}, false
		} else if part != l.language || i == 0 && len(first) <= 3 {
			l.qualify(part)
		}
	}
	if l.language == "zh" && l.script == "" {
		l.script = "hans"
		if l.region == "tw" || l.region == "hk" || l.region == "mo" {
			l.script = "hant"
		}
	}
	return l, true
}

func isRemark(part string) bool {
	_, ok := spelling(strings.TrimSuffix(part, "s"), []string{"comment", "note", "description", "context"})
	return ok
}

// qualify sets the locale's script or region from a word, and reports whether the word names
// either.
func (l *locale) qualify(word string) bool {
	switch {
	case writings.codes[word] != "":
		l.script = writings.codes[word]
	case regions.codes[word] != "":
		l.region = regions.codes[word]
	case len(word) == 2 && unicode.IsLetter(rune(word[0])):
		l.region = word
	default:
		return false
	}
	return true
}

// fit scores how well a column's locale serves a reader who wants another locale. 0 means not at
// all.
func (l locale) fit(want locale) int {
	if l.language != want.language {
		return 0
	}
	fit := 1
	if l.script == want.script {
		fit += 4
	}
	switch l.region {
	case want.region:
		fit += 2
	case "":
		fit++
	}
	return fit
}
