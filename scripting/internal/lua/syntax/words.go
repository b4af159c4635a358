package syntax

// Words returns the values of a script's string literals, and its names. The script must be one that Parse accepts.
func Words(source string) (literals, names []string) {
	l := newLexer(source)
	for t := l.scan(); t.kind != endToken; t = l.scan() {
		switch t.kind {
		case stringToken:
			literals = append(literals, t.text)
		case nameToken:
			names = append(names, t.raw)
		}
	}
	return literals, names
}
