package mask

import "strings"

// A label is text that says that a secret comes next. It stays visible.
type label int

const (
	bearerLabel        label = iota // "Bearer ", which may be prose
	authorizationLabel              // "Authorization: Bearer "
	flagLabel                       // "--api-key "
	urlLabel                        // "://user:"
)

const (
	apiKeyFlag     = "--api-key"
	maxBlanks      = 8   // between a label and its value
	maxJudged      = 256 // how much of a value is read to tell if it is secret
	maxURLUser     = 256
	maxURLPassword = 4096
)

// otherStarts is how everything starts that a finder looks for, besides shapes
// and known secrets.
var otherStarts = []string{"Bearer", "bearer", "BEARER", apiKeyFlag, "://", keyBegin, jwtStart}

// matchLabel notes where the value starts, if a label stands at f.pos.
func (f *finder) matchLabel(in *input) {
	i := f.pos
	switch {
	case in.has(i, "://"):
		i += len("://")
		i += len(in.run(i, urlUser, maxURLUser))
		if in.has(i, ":") {
			f.label, f.valueAt = urlLabel, i+1
		}
	case in.has(i, apiKeyFlag+"="):
		f.expectValue(in, flagLabel, i+len(apiKeyFlag+"="))
	case in.has(i, apiKeyFlag+" "), in.has(i, apiKeyFlag+"\t"):
		f.expectValue(in, flagLabel, i+len(apiKeyFlag+" "))
	case f.atWordStart(in) && (in.has(i, "Bearer ") || in.has(i, "bearer ") || in.has(i, "BEARER ")):
		kind := bearerLabel
		header := strings.TrimRight(f.before(in), ` :="'\`)
		header = header[max(0, len(header)-len("Authorization")):]
		if strings.EqualFold(header, "Authorization") {
			kind = authorizationLabel
		}
		f.expectValue(in, kind, i+len("Bearer "))
	}
}

// expectValue notes that a value starts after any blanks and quote at i.
func (f *finder) expectValue(in *input, kind label, i int) {
	i += len(in.run(i, blank, maxBlanks))
	if in.has(i, `\"`) {
		i++
	}
	f.label, f.valueAt = kind, i+len(in.run(i, quote, 1))
}

// matchValue hides the value at f.pos, which follows a label, if it is secret.
// A value that has been masked in part is left, so that masking twice changes
// nothing more.
func (f *finder) matchValue(in *input) {
	f.valueAt = 0
	if f.label == urlLabel {
		rest := in.run(f.pos, urlPassword, maxURLPassword)
		size := strings.LastIndexByte(rest, '@')
		if size > 0 && !isReference(rest[:size]) && !strings.Contains(rest[:size], stars) {
			f.hideUntil = max(f.hideUntil, f.pos+size)
		}
		return
	}
	members := bearerToken
	if f.label == flagLabel {
		members = argument
	}
	value := in.run(f.pos, members, maxJudged)
	end := f.pos + len(value)
	if in.has(end, stars) || in.has(end, "(") {
		return
	}
	value = strings.TrimRight(value, ".")
	isProse := f.label == bearerLabel && isWords(value)
	if mayBeSecret(value) && !isCode(value) && !isProse && !strings.HasPrefix(value, "--") {
		f.hideWhile |= members
	}
}
