package mask

import "strings"

// A shape is a kind of token: a prefix, then at least size bytes of the class
// first. The token goes on for as long as the class rest does.
type shape struct {
	prefix      string
	size        int
	first, rest class
}

var shapes = []shape{
	// GitHub
	{"ghp_", 30, alphanumeric, identifier},
	{"gho_", 30, alphanumeric, identifier},
	{"ghu_", 30, alphanumeric, identifier},
	{"ghs_", 30, alphanumeric, identifier},
	{"ghr_", 30, alphanumeric, identifier},
	{"github_pat_", 22, alphanumeric, identifier},
	// GitLab
	{"glpat-", 20, base64URL, dotted},
	{"glptt-", 20, base64URL, dotted},
	{"gldt-", 20, base64URL, dotted},
	{"glrt-", 20, base64URL, dotted},
	// Anthropic
	{"sk-ant-", 20, base64URL, base64URL},
	// OpenAI
	{"sk-", 20, alphanumeric, base64URL},
	{"sk-proj-", 20, base64URL, base64URL},
	{"sk-admin-", 20, base64URL, base64URL},
	{"sk-svcacct-", 20, base64URL, base64URL},
	// AWS
	{"AKIA", 16, upper | digit, alphanumeric},
	{"ASIA", 16, upper | digit, alphanumeric},
	// Google
	{"AIza", 30, base64URL, base64URL},
	{"GOCSPX-", 20, base64URL, base64URL},
	{"ya29.", 20, dotted, dotted},
	// Slack
	{"xoxa-", 10, base64URL, base64URL},
	{"xoxb-", 10, base64URL, base64URL},
	{"xoxc-", 10, base64URL, base64URL},
	{"xoxe-", 10, base64URL, base64URL},
	{"xoxp-", 10, base64URL, base64URL},
	{"xoxr-", 10, base64URL, base64URL},
	{"xoxs-", 10, base64URL, base64URL},
	{"xapp-1-", 10, base64URL, base64URL},
	// Stripe
	{"sk_live_", 16, alphanumeric, identifier},
	{"sk_test_", 16, alphanumeric, identifier},
	{"rk_live_", 16, alphanumeric, identifier},
	{"rk_test_", 16, alphanumeric, identifier},
	{"whsec_", 24, alphanumeric, identifier},
	// npm
	{"npm_", 30, alphanumeric, identifier},
}

const (
	jwtStart     = "eyJ" // {" in base64
	maxJWTHeader = 1024
)

// matchToken returns the class that the token at i is made of, or 0 if no token
// starts there.
func matchToken(in *input, i int) class {
	for _, s := range shapes {
		if s.prefix[0] == in.text[i] && in.has(i, s.prefix) && len(in.run(i+len(s.prefix), s.first, s.size)) == s.size {
			return s.rest
		}
	}
	if in.has(i, jwtStart) {
		header := in.run(i, base64URL, maxJWTHeader)
		if len(header) >= minLength && in.has(i+len(header), ".e") {
			return dotted
		}
	}
	return 0
}

// endsInEscape reports whether the last letter or digit of text, which is not
// empty, is part of an escape such as \n, %20, \x20, \u0020 or ESC[1m.
func endsInEscape(text string) bool {
	fromEnd := func(n int, want string) bool {
		return len(text) >= n && strings.HasPrefix(text[len(text)-n:], want)
	}
	if fromEnd(2, `\`) || fromEnd(3, "%") || fromEnd(4, `\x`) || fromEnd(6, `\u`) {
		return true
	}
	return strings.HasSuffix(strings.TrimRight(text[:len(text)-1], "0123456789;:?"), "[")
}
