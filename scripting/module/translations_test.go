package module

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestTranslationsAreReadAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range []string{
		"Keys;English (United States);Russian\nhi;\"a;b,\"\"c\"\"\";Привет",
		"\uFEFFsep=,\r\nKey,Id,Shared Comments,English(en),Russian(ru)\r\n,,,,\r\n\r\nhi,1,x,\"a;b,\"\"c\"\"\",Привет\r\n",
		"Keys; English（United\u00a0States）; Russian\nhi; \"a;b,\"\"c\"\"\"; Привет",
		"Texts\n\n\tkeys\tru-RU\tEnglish (Comments)\ten\n\thi \tПривет\tno\ta;b,\"c\"\n",
	} {
		m := mustLoad(t, tree{"localization.csv": text})
		testkit.DeepEqual(t, []any{m.Translate("en-US", "hi"), m.Translate("ru-RU", "hi"), m.Translate("id", "hi"), len(m.Warnings)},
			[]any{`a;b,"c"`, "Привет", `a;b,"c"`, 0})
	}
}

func TestATextKeepsItsSpaces(t *testing.T) {
	testkit.DeepEqual(t, mustLoad(t, tree{"localization.csv": "Keys;English\nof; of "}).Translate("en", "of"), " of ")
}

func TestTheNearestLanguageWithATextAnswers(t *testing.T) {
	m := mustLoad(t, tree{"localization.csv": `Keys;English (United Kingdom);English (United States);Portuguese;Portuguese (Brazil);Chinese (Simplified);Traditional Chinese;Deutsch
k;gb;us;pt;br;hans;hant;`})
	for language, want := range map[string]string{
		"en-GB": "gb", "en_US.UTF-8": "us", "pt-BR": "br", "pt-PT": "pt", "pt": "pt", "zh-CN": "hans", "zh-TW": "hant",
		"zh-Hant-HK": "hant", "de-DE": "us", "Portuguese": "pt", "": "us", "xx": "us",
	} {
		testkit.DeepEqual(t, language+" "+m.Translate(language, "k"), language+" "+want)
	}
	testkit.DeepEqual(t, m.Translate("en", "other"), "other")
}
