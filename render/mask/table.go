package mask

// This file says what a secret looks like. To teach cstream a new form, add a row.

// A doubt is how much a value must look like a secret to be hidden. That of a name and that
// of its separator add up.
type doubt int

const (
	none  doubt = iota // any value will do, unless it is code, a path or the like
	some               // it must be no plain word
	much               // it must mix letters and digits as no name does
	great              // it must look random
)

type name struct {
	word   string
	doubt  doubt
	joined bool // it also counts at the end of a longer word, as in PGPASSWORD
}

// names are the words that name a secret. They count anywhere in a name, in any letter case.
var names = []name{
	{"password", none, true}, {"passwd", none, true}, {"passphrase", none, true}, {"secret", none, true},
	{"pass", none, false}, {"pwd", none, false}, {"credentials", none, false}, {"credential", none, false},
	{"auth", none, false}, {"authorization", none, false},
	{"dbpass", none, false}, {"sshpass", none, false}, {"storepass", none, false}, {"keypass", none, false}, {"requirepass", none, false},
	{"token", some, true}, {"apikey", some, true}, {"accesskey", some, true}, {"secretkey", some, true}, {"privatekey", some, true},
	{"cookie", much, false},
	{"key", great, false}, // but see keyKinds
}

// keyKinds make a key a credential, as a name in capitals does.
const keyKinds = wordSet("api access app account admin client deploy encryption license master private service shared signing subscription")

// describers make a name one that only describes a secret, if they follow its word.
const describers = wordSet(`name names type kind file filename path dir folder url uri endpoint host server domain issuer id ids arn ref
	source provider method mode scheme format algorithm alg version prefix suffix header field param label title text hint prompt message msg
	error err length len size count limit min max timeout ttl expiry expires expiration at policy pattern regex enabled required user username
	email env var sock store helper class code hasher encryption`)

// plainKinds make a key or a token no secret, if they come before it.
const plainKinds = wordSet("public pub primary foreign partition sort cache idempotency routing page continuation object")

// A pattern leads up to a value. Letters match in either case, and these stand for more:
//
//	space  any blanks     _  one blank or more        Q  any closing quotes, brackets or bold
//	T      a type         U  a user's name            ~  what is no letter, over lines too
//	*      anything on the line
type pattern struct {
	text  string
	doubt doubt
}

// separators stand between a name and its value.
var separators = []pattern{
	{"Q = ", none}, {"Q :Q ", none}, {"Q := ", none}, {"Q => ", none}, {"Q ?= ", none}, {"Q <- ", none}, {":-", none}, {"Q： ", none},
	{": T = ", none}, {"_T = ", some}, // apiKey: string = "…"
	{"Q = T(", much}, {"Q := T(", much}, // key = []byte("…")
	{"Q : bearer_", none}, {"Q : basic_", none}, {"Q : token_", none},
	{"Q>", none}, {"</key>~string>", none}, // tags
	{"~valueQ : ", none}, {"~value = ", none}, {"~value>", none}, {"~default = ", none}, {" : |~", some}, {" : >~", some},
	{" : \n ", much}, {" : \r\n ", much}, // YAML
	{"Q == ", much}, {"Q === ", much}, {"Q || ", much}, {"Q ?? ", much}, {"Q , ", much}, {"Q( ", much}, {"Q | ", much},
	{"Q_is_", much}, {"Q_is: ", much}, {"Q_to_", much}, {"Q_", much},
}

// contexts have a value after them, with no name.
var contexts = []pattern{
	{"identified*_by_", none}, {"login*_password_", none}, {"login(*, ", some}, {"securestring_", none},
	{"mysql*_-p", none}, {"mariadb*_-p", none}, {"mongo*_-p_", none}, {"sqlcmd*_-p ", none}, {"redis-cli*_-a_", none},
	{"sshpass_-p ", none}, {"login*_-p_", none}, {"ldap*_-w_", none},
	{"curl*_-u QU:", none}, {"curl*_--user QU:", none},
	{"bearer_", some}, {"sig=", some}, {"-amz-signature=", some},
}

// shapes are tokens that are known by their start: a prefix, and then at least size bytes of a class.
var shapes = []struct {
	prefixes string
	size     int
	class    class
}{
	{"crsr_", 64, alphanumeric},                                                       // Cursor
	{"ghp_ gho_ ghu_ ghs_ ghr_", 30, alphanumeric}, {"github_pat_", 22, alphanumeric}, // GitHub
	{"glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat- glffct- glwt-", 20, base64URL}, // GitLab
	{"sk-", 20, alphanumeric}, {"sk-ant- sk-proj- sk-admin- sk-svcacct- sk-or-v1-", 20, base64URL}, // OpenAI, Anthropic, OpenRouter
	{"AKIA ASIA", 16, upper | digit},                           // AWS
	{"AIza AQ.", 30, base64URL}, {"GOCSPX- ya29.", 20, dotted}, // Google
	{"xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-1-", 10, base64URL}, // Slack
	{"hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", 24, base64},
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 16, alphanumeric}, // Stripe
	{"npm_ hf_ gsk_ xai- dop_v1_ shpat_", 30, alphanumeric},          // npm, Hugging Face, Groq, xAI, DigitalOcean, Shopify
	{"pypi-AgE dckr_pat_ hvs. AGE-SECRET-KEY-", 24, base64URL},       // PyPI, Docker, Vault, age
}

// placeholders are words in a value that the reader is meant to replace.
const placeholders = wordSet("your placeholder redacted here")

// settings are values that choose how a secret is handled.
const settings = wordSet("optional disabled undefined external password same-origin")
