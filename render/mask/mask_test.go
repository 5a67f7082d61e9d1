package mask

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// Fake secrets are joined from parts, so that no scanner takes them for leaks.
var (
	github  = "ghp" + "_" + body(35)
	jwt     = "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + body(20) + "-_x"
	begin   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end     = "-----END RSA " + "PRIVATE KEY-----"
	keyLine = body(60) + "+/ab"
)

func body(n int) string { return strings.Repeat("Pear42", n/6+1)[:n] }

func testMasker() *Masker {
	return New([]string{"A_KEY=line one\nline two\n"},
		"quince-7781", "quince-7781-plum", "7781-plum-sloe", "open sesame now", "密码是一二三四五六", "emoji-😀-\"é\"")
}

// A change is a text and its masked form. An empty want means no change.
type change struct{ text, want string }

var changes = map[string][]change{
	"token": {
		{"is " + github + ".", "is ***."},
		{"is " + jwt + ". Next", "is ***. Next"},
		{jwt + "...", "***..."},
		{"\x1b[1;32m" + github + "\x1b[0m", "\x1b[1;32m***\x1b[0m"},
		{`a\n` + github, `a\n***`},
		{"a%20" + github, "a%20***"},
		{`a\u003d` + github, `a\u003d***`},
		{"令牌" + github + "是", "令牌***是"},
		{"ghp" + "_" + body(29), ""},
		{"/bot5550001234:AA" + body(33) + "/getMe", "/bot5550001234:***/getMe"},
		{"build:AA" + body(33), ""},
		{"use MTIz" + body(22) + ".Gplum7." + body(38) + ".", "use ***."},
		{"Nzk5" + body(20) + ".X-plum." + body(27), "***"},
		{"MTAgent.Server.ConfigurationProviderFactoryBuilder", ""},
		{"NTAuthorityServiceAccount.Lookup.Result", ""},
		{"task-" + body(30), ""},
		{"sk-learn-compatible-estimators-guide", ""},
		{"npm_config_registry_of_the_whole_project", ""},
		{"ey" + "JhbGciOiJIUzI1NiJ9 alone", ""},
	},
	"private key": {
		{"a\n" + begin + "\n" + keyLine + "\nab==\n" + end + "\nb", "a\n***\nb"},
		{`{"k":"` + begin + `\n` + keyLine + `\nab==\n` + end + `\n"}`, `{"k":"***\n"}`},
		{"1\t" + begin + "\r\n2\t" + keyLine + "\r\n3\tab\r\n4\t" + end, "1\t***"},
		{begin + "\nProc-Type: 4,ENCRYPTED\n\n" + keyLine + "\n" + end, "***"},
		{begin + "\n" + keyLine + "\nPear4", "***"},
		{begin + "\n" + keyLine + "\n 3→Pear4... more", "***... more"},
		{begin + "\n" + keyLine + "\nThat was the key.", "***\nThat was the key."},
		{"It starts with " + begin + " as usual.", ""},
		{"-----BEGIN PUBLIC KEY-----\n" + keyLine, ""},
	},
	"bearer": {
		{"'Authorization: Bearer abc123.xyz/+==' x", "'Authorization: Bearer ***' x"},
		{"authorization: bearer abcdefghij", "authorization: bearer ***"},
		{"Send Bearer abc123xyz.", "Send Bearer ***."},
		{"Authorization: uses Bearer credentials", ""},
		{`a\nAuthorization: Bearer abcdefghij`, `a\nAuthorization: Bearer ***`},
		{"Use Bearer authentication.", ""},
		{"Authorization: Bearer $ACCESS_TOKEN", ""},
		{"Authorization: Bearer YOUR_TOKEN_HERE", ""},
	},
	"URL": {
		{"https://dev:pw1@example.com/a@b", "https://dev:***@example.com/a@b"},
		{"redis://:p@ss:wörd@host:6379", "redis://:***@host:6379"},
		{"https://me@example.com:secret@host", "https://me@example.com:***@host"},
		{"http://host:8080/a@b http://host:80?to=a@b", ""},
		{"postgres://dev:${PASSWORD}@host", ""},
	},
	"DSN": {
		{"shop:" + body(100) + "@unix(/run/db.sock)/shop", "shop:***@unix(/run/db.sock)/shop"},
		{"DSN=shop:pw1@/shop", "DSN=shop:***@/shop"},
		{"mysql://shop:plum7Jam42x@tcp(db:3306)/shop", "mysql://shop:***@tcp(db:3306)/shop"},
		{strings.Repeat("and ", 70) + "shop:" + body(120) + "@tcp(db)/shop", strings.Repeat("and ", 70) + "shop:***@tcp(db)/shop"},
		{"shop@tcp(db:3306)/shop", ""},
	},
	"short name": {
		{`{"pw": "Autumn2026!"}`, `{"pw": "***"}`},
		{"gitPat = '9c1e4b7a2d6f48e0b3a5'", "gitPat = '***'"},
	},
	"session": {
		{"/cart;jsessionid=9C1E4B7A2D6F48E0B3A5?x=1", "/cart;jsessionid=***?x=1"},
	},
	"flag": {
		{"run --api-key abc123xyz -p", "run --api-key *** -p"},
		{"run --api-key=ab..cdefgh;ls", "run --api-key=***;ls"},
		{`run --api-key  "abc123xyz"`, `run --api-key  "***"`},
		{"run --api-key $CURSOR_API_KEY", ""},
		{"run --api-key <your-key>", ""},
		{"run --api-key --verbose", ""},
		{"run --api-key-file abc123xyz", ""},
	},
	"known": {
		{"xquince-7781x", "x***x"},
		{"a quince-7781-plum b", "a *** b"},
		{"a quince-7781-plu", "a ***-plu"},
		{"say open sesame now!", "say ***!"},
		{"open sesame not", ""},
		{"line one\nline two\n", "***\n"},
		{"他说密码是一二三四五六。", "他说***。"},
	},
	"overlap": {
		{"quince-7781-plum-sloe", "***"},
		{github + "open sesame now.", "***."},
		{"https://dev:quince-7781-plumx@host", "https://dev:***@host"},
	},
}

// check tests String, a second masking, and a Stream cut at every byte.
func check(t *testing.T, m *Masker, text, want string) {
	t.Helper()
	for _, from := range []string{text, want} {
		got := m.String(from)
		if got != want {
			t.Errorf("String(%q) = %q, want %q", from, got, want)
		}
	}
	s := m.NewStream()
	for i := range len(text) {
		cut := string(s.Add([]byte(text[:i])))
		cut += string(s.Add([]byte(text[i:])))
		cut += string(s.End())
		inPieces := streamed(s, text, i+1)
		if cut != want || inPieces != want {
			t.Fatalf("%q cut at %d = %q, in pieces = %q, want %q", text, i, cut, inPieces, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for kind, table := range changes {
		t.Run(kind, func(t *testing.T) {
			for _, c := range table {
				if c.want == "" {
					c.want = c.text
				}
				check(t, testMasker(), c.text, c.want)
			}
		})
	}
}

func TestTokenShapes(t *testing.T) {
	for _, token := range []string{
		"gho" + "_" + body(36),
		"github" + "_pat_" + body(22) + "_" + body(59),
		"glpat" + "-" + body(20) + ".01.abc",
		"sk" + "-ant-api03-" + body(40) + "_-AA",
		"sk" + "-" + body(48),
		"sk" + "-proj-a_b-" + body(40),
		"AK" + "IA" + strings.ToUpper(body(16)),
		"AI" + "za" + body(35),
		"ya29" + ".a0" + body(40),
		"xox" + "b-1234-5678-" + body(24),
		"sk" + "_live_" + body(24),
		"npm" + "_" + body(36),
	} {
		check(t, New(nil), "("+token+") "+token, "(***) ***")
	}
}

func TestEnvironment(t *testing.T) {
	for variable, isSecret := range map[string]bool{
		"ORCHARD_API_KEY=medlar-90210":        true,
		"db_password=configuration":           false,
		"authToken=read(this)":                true,
		"SECRET2=four plain words here":       true,
		"AWS_SECRET=/aB3dE6gH9jK2mN5pQ/8sT":   true,
		`CREDENTIALS={"id":"medlar"}`:         true,
		"KEYBOARD_LAYOUT=configuration":       false,
		`PWD=Vt4nW8qZr2Lx`:                    false,
		"OLDPWD=/Vt4nW8/qZr2Lx":               false,
		"MYSQL_PWD=Vt4nW8qZr2Lx":              true,
		"MONKEY=configuration":                false,
		"API_KEY=seven77":                     false,
		"API_KEY=七个字七个字七":                     false,
		"TOKEN_LIMIT=40960000":                false,
		"SSH_KEY_PATH=/etc/orchard/gate.pem":  false,
		`KEY_FILE=C:\Users\dev\gate`:          false,
		"TOKEN_URL=https://example.com/token": false,
	} {
		_, value, _ := strings.Cut(variable, "=")
		got := New([]string{variable}).String(value)
		if (got == stars) != isSecret {
			t.Errorf("with %s, the value becomes %q", variable, got)
		}
	}
}

func TestAURLInTheEnvironmentHasAPassword(t *testing.T) {
	if got := New([]string{"DB_URL=postgres://app:medlar-90210@db"}).String("use medlar-90210"); got != "use ***" {
		t.Errorf("got %q", got)
	}
}

func TestLongSecret(t *testing.T) {
	secret := strings.Repeat("é一", 500) + body(700)
	m := New(nil, secret)
	text := "a " + secret + " b"
	if m.String(text) != "a *** b" || streamed(m.NewStream(), text, 1) != "a *** b" {
		t.Error("a secret longer than maxEntry does not become one ***")
	}
}

func TestLearnWhileMasking(t *testing.T) {
	m := New(nil)
	var group sync.WaitGroup
	for worker := range 2 {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := range 1000 {
				secret := fmt.Sprintf("quince-%d-%d-plum", i, worker)
				m.Learn("API_KEY=" + secret)
				if streamed(m.NewStream(), secret, 5) != stars {
					t.Errorf("%s is not masked", secret)
					return
				}
			}
		}()
	}
	group.Wait()
}
