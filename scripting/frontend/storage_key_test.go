package frontend

import "testing"

// Players' saved Storage is found by these words, so they must stay as they are.
func TestAKeyKeepsOnlyLettersAndDigitsOfAName(t *testing.T) {
	for name, want := range map[string]string{
		"": "", "Aim Helper 2": "aim-helper-2", "../a--b": "-a-b", "Złoto!": "z-oto-", "Помощник": "-",
	} {
		if got := keyWord(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
