package mask

// This file says what a secret looks like. To teach cstream a new form, add a row.

// A doubt says how much a value must look like a secret before it is masked. The doubt of a name
// and the doubt of its separator are added together.
type doubt int

const (
	none  doubt = iota // any value is masked, unless it is code, a path or the like
	some               // the value must not be a plain word
	much               // the value must mix letters and digits, and not look like an identifier
	great              // the value must look random
)

type name struct {
	word   string
	doubt  doubt
	joined bool // the word also counts at the end of a longer word, as in PGPASSWORD
}

// names are the words that name a secret. They count anywhere in a name, in any letter case.
var names = []name{
	{"password", none, true}, {"passwd", none, true}, {"passphrase", none, true}, {"secret", none, true},
	{"pass", none, false}, {"pwd", none, false}, {"pw", none, false}, {"psk", none, false},
	{"credentials", none, false}, {"credential", none, false},
	{"auth", none, false}, {"authorization", none, false},
	{"dbpass", none, false}, {"sshpass", none, false}, {"storepass", none, false}, {"keypass", none, false}, {"requirepass", none, false},
	{"masterauth", none, false}, {"passcode", none, false}, {"rootpw", none, false}, {"bindpw", none, false},
	{"token", some, true}, {"apikey", some, true}, {"accesskey", some, true}, {"secretkey", some, true}, {"privatekey", some, true},
	{"cookie", much, false}, {"cookies", much, false},
	{"pat", great, false}, // a personal access token, but more often a pattern
	{"key", great, false}, // but see keyKinds
}

// keyKinds are words that mark a key as a credential, as in api_key. They lower the name's doubt to
// some. A name in capitals has the same effect.
const keyKinds = wordSet("api access app account admin client deploy encryption license master private service shared signing subscription")

// describers are words that turn the name of a secret into a name for something about the secret,
// as in SECRET_NAME. They count only after the secret's word.
const describers = wordSet(`name names type kind file filename path dir folder url uri endpoint host server domain issuer id ids arn ref
	source provider method mode scheme format algorithm alg version prefix suffix header field param label title text hint prompt message msg
	error err length len size count limit min max timeout ttl expiry expires expiration at policy pattern regex enabled required user username
	email env var sock store helper class code hasher encryption suite identity backend strategy`)

// plainKinds are words that mark a key or a token as not secret, as in public_key. They count only
// before the word that they qualify.
const plainKinds = wordSet("public pub primary foreign partition sort cache idempotency routing page continuation object")

// sessionNames are the ends of names that mark a session cookie even outside a Cookie header, as in
// JSESSIONID=.
const sessionNames = "sessionid= sessid= session= .sid="

// loginCookies are words that mark a cookie as a login, besides "session" and the names of secrets.
const loginCookies = wordSet("jwt remember login logged identity csrf xsrf")

// A pattern matches the text that leads up to a value. Letters match in either case, and these
// characters are special:
//
//	space  zero or more blanks
//	_      one or more blanks
//	Q      any closing quotes, brackets or Markdown bold marks
//	T      the name of a type
//	U      a user name
//	~      any characters other than letters, including newlines
//	*      anything on the same line
type pattern struct {
	text  string
	doubt doubt
}

// separators match the text between a name and its value.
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

// contexts match text that is followed by a secret although it names none, such as "mysql -p".
var contexts = []pattern{
	{"identified*_by_", none}, {"login*_password_", none}, {"login(*, ", some}, {"securestring_", none},
	{"mysql*_-p", none}, {"mariadb*_-p", none}, {"mongo*_-p_", none}, {"sqlcmd*_-p ", none}, {"redis-cli*_-a_", none},
	{"sshpass_-p ", none}, {"login*_-p_", none}, {"ldap*_-w_", none}, {"openssl*_-k_", none},
	{"curl*_-u QU:", none}, {"curl*_--user QU:", none},
	{"bearer_", some}, {"sig=", some}, {"-amz-signature=", some},
}

// shapes are tokens that are recognized by their form: one of the prefixes, and then at least size
// bytes of the class.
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
	{"SG.", 50, dotted}, // SendGrid
	{"discord.com/api/webhooks/ discordapp.com/api/webhooks/", 48, base64 | base64URL},
}

// placeholders are words that mark a value as an example for the reader to replace.
const placeholders = wordSet("your placeholder redacted here")

// settings are values that configure how a secret is handled, as in auth: optional.
const settings = wordSet("optional disabled undefined external password same-origin")

// receivers are the usual first parts of an expression that reads a secret, as in process.env.KEY.
const receivers = wordSet("self this process os env config cfg conf settings options opts args params props state form req request var local data module secrets")

// usualNumbers are the numbers that names in programs have, as in password2 and base64.
const usualNumbers = wordSet("1 2 3 8 16 32 64 128 256 384 509 512 25519")

// extensions are those of the files in which a password may be kept or handled.
const extensions = wordSet("txt json yml yaml toml ini conf cfg env xml pem key gpg enc age md html sh js jsx ts tsx vue py rb go rs php java")

// protocols say where a package comes from, as in workspace:^.
const protocols = wordSet("npm jsr workspace catalog link file portal patch git github gitlab bitbucket gist")

// releaseTags name a release of a package, alone or before a hyphen, as in dev-main.
const releaseTags = wordSet("dev alpha beta canary next nightly latest experimental unstable insiders prerelease snapshot")
